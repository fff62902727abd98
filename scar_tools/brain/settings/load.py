"""Reading `scar.toml`."""

import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

from scar_tools.brain.settings.declare import Table
from scar_tools.brain.settings.tables import (
    CATEGORIES,
    RULES_FORMAT,
    AgentSettings,
    BudgetSettings,
    CostSettings,
    DetectSettings,
    EvidenceSettings,
    GeneralSettings,
    IncludeSettings,
    LeakSettings,
    PathSettings,
    PromotionSettings,
    RecallSettings,
    ReviewSettings,
)
from scar_tools.errors import ScarError
from scar_tools.findings import WARNING, Finding
from scar_tools.limits import SETTINGS_BYTES, TooLarge, read_within
from scar_tools.text.decode import decode
from scar_tools.text.ids import path_id, slug, suggestion

FILE = "scar.toml"
T = TypeVar("T", bound=Table)
Parse = Callable[[str], dict[str, Any]]


def parse(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return _lower_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = ""
        if re.search("[\u2018\u2019\u201c\u201d]", text):
            hint = "; use straight quotes"
        elif "\\" in str(error) or "hex" in str(error):
            hint = "; put a value with backslashes in single quotes"
        raise ScarError(f"{FILE} is not valid TOML: {error}{hint}") from None


class Settings:
    """The parsed and checked contents of a `scar.toml`, given as bytes."""

    def __init__(self, data: bytes = b"", parse: Parse = parse) -> None:
        if len(data) > SETTINGS_BYTES:
            raise TooLarge(FILE, SETTINGS_BYTES)
        self.data = data
        self.tables: dict[str, Table] = {}
        self._text = decode(data, FILE)
        self._given = parse(self._text)
        _refuse_newer(self._given.get("format"))
        self.general = GeneralSettings(self._given)
        self.paths = _checked_paths(self._table("paths", PathSettings))
        self.evidence = self._table("evidence", EvidenceSettings)
        self.promotion = self._table("promotion", PromotionSettings)
        self.review = self._table("review", ReviewSettings)
        self.recall = self._table("recall", RecallSettings)
        self.budgets = self._table("budgets", BudgetSettings)
        self.leak = self._table("leak", LeakSettings)
        self.detect = self._table("detect", DetectSettings)
        self.agents = self._table("agents", AgentSettings)
        self.cost = self._table("cost", CostSettings)
        self.includes = _includes(self._given.get("include", {}))
        self.public_repository = self.general.repository == "public"
        self.categories = (*CATEGORIES, *map(slug, self.general.categories))
        if len(self.evidence.ceilings) != 4:
            raise ScarError(f"{FILE}: `evidence.ceilings` must be a list of four numbers")

    def _table(self, name: str, kind: type[T]) -> T:
        given = self._given.get(name, {})
        if not isinstance(given, dict):
            raise ScarError(f"{FILE}: `{name}` must be a table, under a line of `[{name}]`")
        table = self.tables[name] = kind(given, f"{name}.")
        return table

    def unknown_keys(self) -> list[Finding]:
        known = [*self.general.declared(), *self.tables]
        known += [
            f"{name}.{key}" for name, table in self.tables.items() for key in table.declared()
        ]
        given = [f"{name}.{key}" for name in self.tables for key in self._given.get(name, ())]
        known.append("include")
        for name, table in self._given.get("include", {}).items():
            known += (f"include.{name}.{key}" for key in (*IncludeSettings.declared(), "skip"))
            given += (f"include.{name}.{key}" for key in table)
        return [self._unknown(key, known) for key in [*self._given, *given] if key not in known]

    def _unknown(self, key: str, known: list[str]) -> Finding:
        last = key.rpartition(".")[2]
        match = re.search(rf"^[ \t\[]*{re.escape(last)}\b", self._text, re.MULTILINE | re.I)
        line = self._text.count("\n", 0, match.start() if match else 0) + 1
        misplaced = [name for name in known if name.rpartition(".")[2] == last]
        hint = f"did you mean `{misplaced[0]}`?" if misplaced else suggestion(key, known)
        problem = f"unknown setting `{key}`" + ("" if hint else "; it is ignored")
        return Finding(FILE, line, "lint.unknown-setting", WARNING, problem, hint=hint)


def read_settings(root: str, parse: Parse = parse) -> Settings:
    try:
        return Settings(read_within(os.path.join(root, FILE), SETTINGS_BYTES, FILE), parse)
    except OSError as error:
        raise ScarError(f"could not read {FILE} in {root}: {error.strerror}") from None


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {
        key.lower().replace("-", "_"): _lower_keys(value) if isinstance(value, dict) else value
        for key, value in table.items()
    }
    if len(lowered) < len(table):
        raise ScarError(f"{FILE} has one key in two spellings", "keep one")
    return lowered


def _refuse_newer(version: object) -> None:
    if isinstance(version, int) and version > RULES_FORMAT:
        raise ScarError(
            f"{FILE} has format = {version}, and this Scar reads up to {RULES_FORMAT}",
            "upgrade Scar",
        )


def _includes(given: object) -> dict[str, IncludeSettings]:
    """By name. A name is a slug, as it is a folder's too."""
    if not (isinstance(given, dict) and all(isinstance(one, dict) for one in given.values())):
        raise ScarError(f"{FILE}: an included brain needs a table, `[include.NAME]`")
    found = {}
    for key, values in given.items():
        name, skip = key.replace("_", "-"), values.get("skip") or {}
        if not name or name != slug(name):
            raise ScarError(f"{FILE}: an included brain's name takes letters, digits and hyphens")
        reasons = skip.values() if isinstance(skip, dict) else [None]
        if not all(isinstance(reason, str) and slug(reason) for reason in reasons):
            problem = f"{FILE}: each id in `include.{name}.skip` needs a reason"
            raise ScarError(problem, 'write it as skip = { ID = "why it does not apply here" }')
        found[name] = IncludeSettings(values, f"include.{name}.")
        found[name].skip = {path_id(skipped): reason for skipped, reason in skip.items()}
    return found


def _checked_paths(paths: PathSettings) -> PathSettings:
    """Normalise the paths, and refuse one that leaves the repository or overlaps another."""
    seen = {".git": "git's folder", ".scar": "Scar's own folder", FILE: FILE}
    for key in paths.declared():
        given = getattr(paths, key).replace("\\", "/")
        parts = [part for part in given.split("/") if part not in ("", ".")]
        if not parts or ".." in parts or given[0] in "/~" or ":" in given:
            raise ScarError(f"{FILE}: `paths.{key}` must be a relative path inside the repository")
        setattr(paths, key, "/".join(parts))
        path = "/".join(parts).lower()
        for other, name in seen.items():
            if f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/"):
                raise ScarError(
                    f"{FILE}: `paths.{key}` overlaps {name}", "give it a place of its own"
                )
        seen[path] = f"`paths.{key}`"
    return paths
