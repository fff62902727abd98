"""The check that a site with the `scar` plugin is not built by Zensical, which ignores it."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from scar_tools.brain.project import Project
from scar_tools.findings import Check, CheckState
from scar_tools.text.decode import decode_lossy

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")
_BUILD_FILES = (
    "pyproject.toml *requirements*.txt */*requirements*.txt Makefile justfile .readthedocs.y*ml "
    ".gitlab-ci.yml .github/workflows/*"
)
_PLUGIN = re.compile(r"""(?ms)\bplugins\b.*?(?:^\s*-?|[\[{,.])\s*["']?scar["']?\s*(?:[:,=\]]|$)""")
_FIX = (
    "build with `scar build` or MkDocs; or give Zensical the pages of "
    "`scar export --format markdown --out docs/lessons`, and run `scar leak` on the built site"
)


def checks(project: Project) -> Iterator[Check]:
    """Fail if the project names Zensical and mounts the lessons; give advice if it only may."""
    root = Path(project.root)
    names = dict.fromkeys((project.settings.paths.site_config, *_CONFIGS))
    configs = {name: text for name in names if _PLUGIN.search(text := _settings(root / name))}
    if project.scope or not configs:
        return
    mounted = any(re.search(r"\bmount\b", text) for text in configs.values())
    files = (file for pattern in _BUILD_FILES.split() for file in root.glob(pattern))
    named = (root / "zensical.toml").exists() or any("zensical" in _settings(f) for f in files)
    if named or (mounted and shutil.which("zensical")):
        state = CheckState.FAILED if named and mounted else CheckState.PASSED
        detail = f"Zensical ignores the scar plugin in {', '.join(configs)}"
        yield Check("site", state, f"{detail}, so it builds no lessons and checks no leaks", _FIX)


def _settings(file: Path) -> str:
    """Return a file's text in lower case and without comments, or nothing if there is no file."""
    text = decode_lossy(file.read_bytes()) if file.is_file() else ""
    return re.sub("#.*", "", text).lower()
