"""Where hooks and workflows install Scar from."""

import re
from pathlib import Path
from typing import NamedTuple

from scar_tools.errors import ScarError

_SCP = re.compile(r"(?P<host>[\w.-]+@[\w.-]+|[\w-]+(\.[\w-]+)+):(?!//)/?(?P<path>\S+)")
_URL = re.compile(r"(https?|ssh|git)://[^/\s]+/\S+|file://.+")
_REVISION = re.compile(r"\w[\w./+-]*")


class InstallSource(NamedTuple):
    url: str
    revision: str

    def __str__(self) -> str:
        return f"{self.url}@{self.revision}"

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file://") or Path(self.url).is_absolute()

    def requirement(self) -> str:
        """The source as a pip requirement."""
        url = self.url
        if Path(url).is_absolute():
            url = Path(url).as_uri()
        elif scp := _SCP.fullmatch(url):
            url = f"ssh://{scp['host']}/{scp['path']}"
        return f"git+{url}@{self.revision}"


def parse_source(text: str) -> InstallSource:
    """Parse `URL@REVISION`. A package name is refused: anyone could have registered it."""
    url, _, revision = text.strip().removeprefix("git+").rpartition("@")
    if url.startswith((".", "~")):
        url = Path(url).expanduser().resolve().as_posix()
    known = _URL.fullmatch(url) or _SCP.fullmatch(url) or Path(url).is_absolute()
    if not known or not _REVISION.fullmatch(revision) or not url.isprintable() or "${" in url:
        raise ScarError(
            "the source must be a git URL and a tag or commit, "
            "such as https://example.com/team/scar.git@v1.0"
        )
    if re.match(r"https?://[^/]*@|\w+://[^/]*:[^/]*@", url):
        raise ScarError("the source would be committed with its login", "use a credential helper")
    return InstallSource(url, revision)
