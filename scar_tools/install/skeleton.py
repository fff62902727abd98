"""The first files of a brain and its site."""

from pathlib import Path

from scar_tools.brain.layout import FOLDERS
from scar_tools.files import write_atomically
from scar_tools.publish.starter import starter_files


def write_skeleton(root: Path, public: bool, source: str) -> list[str]:
    site = starter_files("", "site", "_site")
    settings = "format = 1\n" + 'repository = "public"\n' * public
    files = {
        "scar.toml": settings + (f'source = "{source}"\n' if source else ""),
        "mkdocs.yml": site.pop("config"),
        ".gitignore": "/_site/\n",
        **{f"site/{name}": text for name, text in site.items()},
        **{f"brain/{name}/.gitkeep": "" for name in FOLDERS},
    }
    if not public:
        files["brain/denylist.txt"] = "# Names that must never be published, one a line.\n"
    missing = [name for name in files if not (root / name).exists()]
    for name in missing:
        write_atomically(str(root / name), files[name].encode(), new=True, durable=False)
    return missing
