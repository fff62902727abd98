"""failure-memory's settings file, carried into `scar.toml`."""

import os
import re
from collections.abc import Iterator
from typing import Any

import tomlkit

from scar_tools.brain.private_state import scratch_folder
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE, Settings
from scar_tools.capture.importers.report import ImportedSetting, ImportReport, Skipped
from scar_tools.capture.importers.rows import items, words
from scar_tools.capture.importers.yaml_documents import read_documents
from scar_tools.errors import ScarError
from scar_tools.files import write_atomically
from scar_tools.text.decode import as_saved

# The tool reads the first that exists.
_FILES = (".openclaw/failure-memory.yaml", ".claude/failure-memory.yaml")
_KEYS = {
    "thresholds.eligibility_r": "promotion.min_recurrence",
    "thresholds.eligibility_c": "promotion.min_confirmations",
    "thresholds.false_positive_max": "promotion.max_refuted",
    "detection.patterns": "detect.patterns",
}


def import_settings(project: Project, target: str, report: ImportReport, *, dry_run: bool) -> None:
    """Copy the tool's settings, except any that `scar.toml` sets or that would ease promotion."""
    present = [name for name in _FILES if os.path.isfile(os.path.join(target, name))]
    report.skipped += [Skipped(name, f"overridden by {present[0]}") for name in present[1:]]
    if not present:
        return
    try:
        given = dict(_values(os.path.join(target, present[0])))
    except ScarError as error:
        report.skipped.append(Skipped(present[0], str(error)))
        return
    report.skipped.append(Skipped(present[0], "settings, not an entry"))
    saved = as_saved(project.settings.data)
    text = saved.text
    for name, value in given.items():
        key = _KEYS.get(name, name)
        try:
            value = _typed(key, value)
            text = _with(text, key, value, project.settings)
        except (ScarError, ValueError) as error:
            report.settings.append(ImportedSetting(present[0], key, value, False, str(error)))
        else:
            report.settings.append(ImportedSetting(present[0], key, value, True, ""))
    if text != saved.text and not dry_run:
        scratch = scratch_folder(project.root)
        write_atomically(project.location(FILE), saved.encode(text), scratch=scratch)


def _values(location: str) -> Iterator[tuple[str, str | list[str]]]:
    for name, table in next(iter(read_documents(location)), {}).items():
        for key, value in table.items() if isinstance(table, dict) else ():
            yield f"{name}.{key}".lower(), items(value) if isinstance(value, list) else words(value)


def _typed(key: str, value: str | list[str]) -> Any:
    if key not in _KEYS.values():
        raise ValueError("Scar has no such setting")
    if key == "detect.patterns":
        return [_as_pattern(item) for item in ([value] if isinstance(value, str) else value)]
    text = str(value).strip().replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+ ?%?", text):
        raise ValueError("is not a number")
    number = float(text.rstrip("% ")) / (100 if text.endswith("%") else 1)
    return number if key == "promotion.max_refuted" else int(number)


def _as_pattern(text: str) -> str:
    """Return the text as a valid pattern. Most are plain words, which may hold a bracket."""
    try:
        re.compile(text)
    except re.error:
        return re.escape(text)
    return text


def _with(text: str, key: str, value: Any, settings: Settings) -> str:
    table, name = key.split(".")
    current = getattr(settings.tables[table], name)
    if value == (list(current) if isinstance(current, tuple) else current):
        raise ValueError("it has that value already")
    document = tomlkit.parse(text)
    if name in document.get(table, {}):
        raise ValueError(f"{FILE} has its own value")
    if table == "promotion" and (value > current if name == "max_refuted" else value < current):
        raise ValueError(f"it would make promotion easier; set it in {FILE} if you mean that")
    document.setdefault(table, tomlkit.table())[name] = value
    text = tomlkit.dumps(document)
    if "\r\n" in text:
        text = re.sub(r"\r?\n", "\r\n", text)
    Settings(text.encode())  # raises for a value out of bounds
    return text
