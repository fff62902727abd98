"""Where a harness keeps its settings."""

import contextlib
import os
import re
from typing import Any, NamedTuple

from scar_tools.agents.harnesses import Harness, SettingsFile
from scar_tools.brain.project import Project
from scar_tools.errors import ScarError
from scar_tools.git.repository import find_top
from scar_tools.install.edits.plan import read_text
from scar_tools.install.edits.settings_file import parse_settings

USER, PLUGIN = "user", "plugin"
PLUGIN_HOOKS, PLUGIN_SERVERS = "hooks/hooks.json", ".mcp.json"


class AgentFiles(NamedTuple):
    """One harness's settings in a folder or, if `folder` is None, the user's own."""

    harness: Harness
    folder: str | None
    via: str = ""  # tells these hooks from others that may run for the same event

    def path(self, file: SettingsFile) -> str:
        if self.folder:
            path, hidden = (
                os.path.join(self.folder, *name.split("/"))
                for name in (file.in_repository, file.hides)
            )
            return hidden if os.path.isfile(hidden) and not os.path.exists(path) else path
        variable, moved = self.harness.home_variable
        if folder := os.environ.get(variable):
            return os.path.join(folder, *file.in_home.removeprefix(f"{moved}/").split("/"))
        return os.path.join(os.path.expanduser("~"), *file.in_home.split("/"))

    @property
    def hooks_file(self) -> str:
        plugin = self.via == PLUGIN
        return self.path(SettingsFile(PLUGIN_HOOKS) if plugin else self.harness.hooks_file)

    @property
    def servers_file(self) -> str:
        plugin = self.via == PLUGIN
        return self.path(SettingsFile(PLUGIN_SERVERS) if plugin else self.harness.servers_file)

    def parse(self, path: str, text: str) -> dict[str, Any]:
        return parse_settings(path, text, comments=self.harness.allows_comments)

    def mentions_scar(self) -> bool:
        """If not, the files are someone else's concern, even if they are broken."""
        for path in (self.hooks_file, self.servers_file):
            with contextlib.suppress(OSError), open(path, "rb") as file:
                if re.search(rb"\bscar", file.read().replace(b"\0", b"")):  # in UTF-16 too
                    return True
        return False

    def setting(self, files: tuple[SettingsFile, ...], *keys: str) -> tuple[Any, str]:
        """A nested setting and its file, from the first that has it: here, then the user's."""
        paths = [self.path(file) for file in files if self.folder and file.in_repository]
        paths += [self._replace(folder=None).path(file) for file in files if file.in_home]
        for path in paths:
            with contextlib.suppress(ValueError, OSError, ScarError, LookupError, TypeError):
                value: Any = self.parse(path, read_text(path))
                for key in keys:
                    value = value[key]
                return value, path
        return None, ""


def of_user(harness: Harness) -> AgentFiles:
    return AgentFiles(harness, None, USER)


def of_project(harness: Harness, project: Project) -> list[AgentFiles]:
    """Beside scar.toml and, for a brain in a sub-folder, at the top of the code that it covers."""
    if harness.reads == "top":
        return [AgentFiles(harness, find_top(project.root) or project.root)]
    beside, top = AgentFiles(harness, project.root), AgentFiles(harness, project.code_root, "top")
    return [beside] if project.code_root == project.root else [beside, top]


def of_plugin(harness: Harness, start: str) -> list[AgentFiles]:
    """Scar's plugin, if it is installed, and turned on for an agent that is started in `start`."""
    if not (harness.plugins_file and harness.off_switch):
        return []
    here = AgentFiles(harness, start)
    with contextlib.suppress(AttributeError, LookupError, TypeError):
        for name, installs in here.setting((harness.plugins_file,), "plugins")[0].items():
            enabled = here.setting(harness.off_switch.files, "enabledPlugins", name)[0]
            if name.startswith("scar@") and enabled:
                return [AgentFiles(harness, str(installs[0]["installPath"]), PLUGIN)]
    return []
