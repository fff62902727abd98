"""A text as the passages that may hold advice, each in plain sentences."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile, zip_longest
from typing import NamedTuple

from scar_tools.capture.importers.markdown import prose
from scar_tools.capture.importers.markdown.dates import without_date
from scar_tools.capture.importers.markdown.headings import ADVICE, is_field_name, normal, role_of
from scar_tools.capture.importers.markdown.parts import Parts, label_of
from scar_tools.text.advice import is_english, is_imperative, sentences
from scar_tools.text.markdown import fences
from scar_tools.text.outline import Block, Outline

_FIELDS = ("date", "tags", "topic")
# An imperative in one of these parts is a step that failed, reproduces the fault or is to be read.
_NO_ADVICE = ("tried", "praise", "shortfall", "timeline", "symptom", "when", "aside", *_FIELDS)
_LONGEST_CODE = 160
_TASK_LENGTH = 24  # bytes; the first cell of that length is the task, and later ones are notes
_TELLING = 100  # a shorter passage may be mostly names, and is in the language of the text
_NUMBERING = re.compile(
    r"^(?:\d\.\d (?=[A-Z])|(?:step )?\(?\d{1,2}[.):](?!\d)|[✅✓✔⚠💡👉→⏳]\ufe0f?)\s*", re.IGNORECASE
)
# Code, an address or a number, perhaps as the value of a field.
_ONLY_A_NAME = re.compile(
    r"(?P<field>[^:：`]{1,20}[:：] ?)?(?:`[^`]+`|[!-~]+)(?: ?[(（][^()]*[)）])?\.?"
)
# What another document says, or a badge.
_POINTS = re.compile(r"\W*(\[[^\]]+\]\()?[^\s`)]+\.md[`)]*\s+[—–(（-]|\[!\[")
_SHELLS = ("sh", "bash", "shell", "zsh", "console", "powershell", "pwsh", "cmd")
_TASK_COLUMN = re.compile(r"action|task|item|what|description|todo|アクション|内容|対策|措施", re.I)


class Passage(NamedTuple):
    """A paragraph, a list item or a heading. A row of a table of tasks is an item."""

    said: list[str]
    kind: str
    english: bool
    titled: bool = False  # it opens in bold
    trusted: bool = False  # it is advice however it is worded


def passages(outline: Outline, labelled: bool, trusted: Collection[str] = ()) -> Iterator[Passage]:
    """`labelled` says that the text is meant as advice, so that code, rows and headings may be.

    Grammar tells too little in languages other than English. There, passages of the `trusted`
    kinds count as advice, as far as the first sub-heading.
    """
    unwanted = {
        line
        for part in Parts(outline).all
        if (part.role in _NO_ADVICE and (part.level or part.role not in _FIELDS))
        or (part.role == "problem" and part.level and is_field_name(part.label))
        for line in range(part.start, part.end)
    }
    blocks = [block for block in outline.blocks if block.start not in unwanted]
    columns: tuple[str, ...] = ()
    in_english = is_english(" ".join(block.text for block in blocks[:20]))
    for place, (block, following) in enumerate(zip_longest(blocks, blocks[1:])):
        if block.kind == "heading":
            trusted = ()
        texts = []
        if labelled and not place and re.fullmatch(r"`[^`]+ [^`]+`\.?", block.text):
            texts = [f"Use {block.text}"]
        elif block.kind in ("paragraph", "item", "quote"):
            texts = _paragraphs(outline, block, following)
        elif block.kind == "row" and block.level:
            columns = block.texts
        elif labelled and block.kind == "row":
            texts = [_task(columns, block.texts)]
        elif labelled and block.kind == "code":
            opens = not place or blocks[place - 1].kind == "heading"
            closes = not following and not blocks[place - 1].text.endswith(":")
            texts = [_command(outline, block)] if opens or closes else []
        elif labelled and len(normal(block.text).split()) > 3 and not role_of(block.text):
            texts = [block.text]
        for text in (text for text in texts if not (prose.is_prompt(text) or _POINTS.match(text))):
            line = _NUMBERING.sub("", without_date(prose.plain(text)))
            said = list(filter(prose.says_something, sentences(line[: 6 * prose.GIST_LENGTH])))
            english = is_english(line) and (in_english or len(line) > _TELLING)
            name = None if english else _ONLY_A_NAME.fullmatch(line)
            if said and not (name and name["field"]):
                kind = block.kind.replace("row", "item")
                is_trusted = kind in trusted and not (english or name)
                yield Passage(said, kind, english, text.startswith("**"), is_trusted)


def _paragraphs(outline: Outline, block: Block, following: Block | None) -> list[str]:
    """Return the block's paragraphs. One that introduces sub-items or short code is given them."""
    texts = [piece for text in block.texts for piece in _by_label(text)]
    if not texts:
        return []
    if block.kind in ("item", "quote") and texts[1:] and prose.plain(texts[0]).endswith(":"):
        return [prose.joined_line(list(map(prose.plain, texts)))]
    kind = following.kind if following else ""
    holder = following if following and kind == "code" else block
    language, _, code = _code(outline, holder)
    last = prose.plain(texts[-1])
    if not last:  # it was only a label
        texts[-1] = _command(outline, holder)
    elif (
        code
        and last[-1] not in ".!?。"
        and (language in (*_SHELLS, "") or not prose.without_lead_in(last))
    ):
        texts[-1] = f"{last.rstrip(':：')}: {code}"
    elif last[-1] in ":：" and (kind != "item" or block.kind == "item"):
        texts[-1] = prose.without_lead_in(last)
    return texts


def _by_label(text: str) -> Iterator[str]:
    """Split a paragraph at each labelled line. The names of parts go, as do parts of no advice."""
    for piece in re.split(r"\n(?=\*\*[^*\n]+(?::\*\*|\*\*:)|[A-Z]\w+(?: \w+)?: )", text):
        first, _, rest = piece.partition("\n")
        label, opening = label_of(first) or ("", first)
        if (role := role_of(label)) not in _NO_ADVICE:
            is_named = role not in ("", "problem") and len(label.split()) <= 3
            yield f"{opening}\n{rest}".strip() if is_named else piece


def _code(outline: Outline, block: Block) -> tuple[str, str, str]:
    """Return a fence's language, its opening comment and, if it is short, its code on one line."""
    found = fences("\n".join(outline.lines[block.start : block.end]) + "\n")
    if not found:
        return "", "", ""
    language = re.split(r"\W", found[0].info.strip().lower())[0]
    written = found[0].content.replace("\\\n", "").split("\n")
    lines = [line.strip() for line in written if line.strip()]
    comment = "".join(line.lstrip("#/ ") for line in lines[:1] if line.startswith(("# ", "// ")))
    if language in _SHELLS and comment:  # the commands up to the next comment are one step
        lines = list(takewhile(lambda line: not line.startswith("#"), lines[1:]))
    code = [line.removeprefix("$ ") for line in lines if not line.startswith(("#", "//"))]
    joined = ", then ".join(f"`{line}`" for line in code)
    fits = len(code) <= (3 if language in _SHELLS else 1) and len(joined) <= _LONGEST_CODE
    return language, comment, joined if fits and "`" not in "".join(code) else ""


def _command(outline: Outline, block: Block) -> str:
    """Return a fix that is only code as a sentence. Of long code, only its comment can serve."""
    language, comment, code = _code(outline, block)
    if is_imperative(comment):
        return ": ".join(filter(None, [comment.rstrip(".:"), code]))
    verb = "Run" if language in _SHELLS else "Use"
    return f"{verb} {code}" if code and language not in ("", "text") else ""


def _task(columns: tuple[str, ...], cells: tuple[str, ...]) -> str:
    """Return the cell of a table of tasks that says what to do."""
    named = zip(columns, cells, strict=False)
    tasks = [cell for name, cell in named if _TASK_COLUMN.search(name) or role_of(name) in ADVICE]
    worded = (cell for cell in tasks or cells if not prose.is_link(cell))
    return max(worded, key=lambda cell: min(len(cell.encode()), _TASK_LENGTH), default="")
