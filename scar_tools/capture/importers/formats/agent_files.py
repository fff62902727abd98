"""Coding agents' instruction files, of which only the sections of gotchas hold lessons."""

import re

from scar_tools.capture.importers.markdown.prose import plain, stem
from scar_tools.text.outline import Outline, OutlineSection

NO_GOTCHAS = "an agent's instructions, with no section of gotchas"
_NAME = re.compile(r"(claude|agents?|gemini|copilot-instructions)(\.local)?", re.IGNORECASE)
_GOTCHAS = re.compile(
    r"\b(gotchas?|pitfalls?|foot-?guns?|traps|caveats|quirks|landmines|mistakes|anti-?patterns"
    r"|lessons|learnings|troubleshooting|(known|common) (issues|problems|bugs|errors)"
    r"|things to (avoid|watch)|what not to do|watch out|stolper\w+|fallstricke)\b"
    r"|踩坑|教训|教訓|已知问题|常见问题|落とし穴|ハマり",
    re.IGNORECASE,
)
# What `scar export` wrote is in the brain already.
_EXPORTED = re.compile(r"(?ms)^<!-- scar:begin\b.*?^<!-- scar:end\b[^\n]*")


def is_agent_file(path: str) -> bool:
    return bool(_NAME.fullmatch(stem(path))) or path.lower().endswith(".mdc")


def gotchas(body: str) -> list[OutlineSection]:
    """Return the outermost sections whose headings name gotchas, pitfalls or the like."""
    if not _GOTCHAS.search(body):
        return []
    outline = Outline(_EXPORTED.sub("", body))
    found, reached = [], 0
    for heading, end in outline.spans():
        name = plain(heading.text)
        if heading.start >= reached and _GOTCHAS.search(name) and len(name.split()) <= 8:
            found.append(OutlineSection(name, heading.level, outline.cut(heading.end, end)))
            reached = end
    return found
