"""What a file is for, judged by its POSIX path.

A fix's stored identity is a hash of its files of the lowest role, so a path's role must not change.
"""

import re

CODE, TESTS, DOCS, GENERATED, SECRETS = range(5)
_ROLES = {
    SECRETS: r"(^|/)(\.env(\.[^/]*)?|\.netrc|\.npmrc|\.pypirc|\.pgpass|id_(rsa|dsa|ecdsa|ed25519)"
    r"|(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt))?)$|\.(env|pem|key|tfvars|tfstate)$",
    GENERATED: r"\.(lock|lockb|sum|map|snap|svg|pot?|min\.\w+)$|-lock\.(json|yaml)$"
    r"|(^|/)(vendor|node_modules|dist|__snapshots__)/",
    DOCS: r"(^|/)(docs?|\.changeset|changelog\.d|newsfragments)/|\.(md|mdx|rst|adoc)$"
    r"|(^|/)(?-i:CHANGE(S|LOG)|NEWS|HISTORY|AUTHORS|CONTRIBUTORS|README)(\.txt)?$",
    TESTS: r"(^|/)(tests?|__tests__|specs?|testdata|e2e)/|[._-](tests?|spec)\.|(^|/)test_"
    r"|(^|/)(tests?|conftest)\.\w+$|(?-i:[a-z]Tests?)\.\w+$",
}
PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")
_DOC_NAMES = (
    "readme",
    "change",
    "news",
    "history",
    "contributing",
    "licen",
    "todo",
    "authors",
    "release",
)
_DOC_FOLDERS = frozenset(("doc", "docs", ".changeset"))


def role(path: str) -> int:
    """What a file is for. A lower role is more likely to hold the mistake."""
    return next((n for n, pattern in _ROLES.items() if re.search(pattern, path, re.I)), CODE)


def is_generated(path: str) -> bool:
    """For hooks, which have no time to compile the patterns of every role."""
    return bool(re.search(_ROLES[GENERATED], path, re.I))


def is_manual(path: str) -> bool:
    """Whether it is prose for people. Other DOCS may be a product's own, such as a prompt."""
    *folders, name = path.lower().split("/")
    if not name.endswith(PROSE) and "." in name:
        return False
    return name.startswith(_DOC_NAMES) or not _DOC_FOLDERS.isdisjoint(folders)
