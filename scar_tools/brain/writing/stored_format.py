"""Raising `format` in `scar.toml` once a file has keys that an older Scar would pass over."""

import re

from scar_tools.brain import journal
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.private_state import scratch_folder
from scar_tools.brain.project import Project
from scar_tools.brain.settings.load import FILE
from scar_tools.brain.settings.tables import RULES_FORMAT
from scar_tools.files import write_atomically
from scar_tools.progress import note
from scar_tools.text.decode import as_saved, line_end, unix_lines
from scar_tools.text.signatures.model import RULE_KEYS


def raise_format_for(project: Project, stored: str) -> None:
    """Call this before the file is written, so that it is never there under the older format."""
    if project.settings.general.format >= RULES_FORMAT:
        return
    keys = frontmatter.parse(unix_lines(stored)).native()
    signature = keys.get("signature")
    is_whole_rule = isinstance(signature, dict) and any(map(signature.get, RULE_KEYS))
    if not (is_whole_rule or keys.get("supports")):
        return
    with open(project.location(FILE), "rb") as file:
        saved = as_saved(data := file.read())
    if (text := with_rules_format(saved.text)) != saved.text:
        journal.note(project, FILE, data, saved.encode(text))
        scratch = scratch_folder(project.root)
        write_atomically(project.location(FILE), saved.encode(text), scratch=scratch)
        note(f"{FILE} now has format = {RULES_FORMAT}, which needs Scar 0.2; commit it too")


def with_rules_format(settings: str) -> str:
    """The text of a `scar.toml` with `format` raised."""
    setting = r"""(?im)\A((?:(?![ \t]*\[).*\n)*?[ \t]*["']?format["']?[ \t]*=[ \t]*)[\w+]+"""
    text, found = re.subn(setting, rf"\g<1>{RULES_FORMAT}", settings, count=1)
    return text if found else f"format = {RULES_FORMAT}{line_end(text)}{text}"
