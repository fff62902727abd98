"""Choosing an entry's action from its own sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, takewhile, tee
from typing import NamedTuple

from scar_tools.capture.importers.markdown.headings import (
    ADVICE,
    TROUBLE,
    is_field_name,
    names_a_fault,
    normal,
    role_of,
)
from scar_tools.capture.importers.markdown.parts import Parts, label_of
from scar_tools.capture.importers.markdown.prose import (
    BOOKKEEPING,
    GIST_LENGTH,
    gist,
    is_placeholder,
    is_prompt,
    joined_line,
    plain,
    shorten,
    without_date,
)
from scar_tools.text.advice import IMPLIED, STATED, is_english, is_imperative, sentences, strength
from scar_tools.text.markdown import fences
from scar_tools.text.outline import Block, Outline

_FIELDS = ("date", "tags", "topic")
# An imperative in one of these parts is a step that failed, reproduces the fault or is to be read.
_NO_ADVICE = ("tried", "praise", "timeline", "symptom", "when", "aside", *_FIELDS)
_STORY = ("context", *TROUBLE, *_NO_ADVICE)
_ENOUGH = 160
_LONGEST_CODE = 160
_POINTS_AHEAD = re.compile(
    r"\b(following|below|as follows|like (this|so)|for example|e\.g\.|such as|one of)\W*(\w+\W*)?$"
    r"|\b(this|these)( \w+){0,2}\W*$|\b(with|to|using|via|by|run|use|add|as|in|from|is|try|so)\W*$"
    r"|^\W*\w+ (to|in|into|with|as)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\W*(\w+\W+){0,3}(it|them|this|that|these|those|so)([^\w:]*$|[,;.] )", re.I
)
_PRONOUN = re.compile(r"(\S+ ){0,4}(it|them|this|that(?! \w+ \w)|these|those|instead)\b", re.I)
_TICKET = re.compile(
    r" ?\(?\[(link|issue|ticket|pr|pull request)[^\]]{0,20}\]\([^)]*\)\)?(?=\W*$)", re.IGNORECASE
)
_NUMBERING = re.compile(r"^(?:(?:step )?\(?\d{1,2}[.):]|[✅✓✔⚠💡👉→]\ufe0f?)\s*", re.IGNORECASE)
_SHELLS = ("sh", "bash", "shell", "zsh", "console", "powershell", "pwsh", "cmd")
_TASK_COLUMN = re.compile(r"action|task|item|what|description|todo|アクション|内容|対策|措施", re.I)


class _Passage(NamedTuple):
    """A paragraph, list item, table row or heading, as plain sentences."""

    said: list[str]
    kind: str
    english: bool


_END = _Passage([], "", True)


def action_of(parts: Parts, roles: Sequence[str] = ADVICE) -> str:
    """Return the best advice in the parts with these roles. A section comes before a label."""
    ranked = sorted(parts.having(*roles), key=lambda part: part.level not in (1, 2))
    return advice_in((part.content for part in ranked), labelled=True)


def advice_in(outlines: Iterable[Outline], *, labelled: bool = False) -> str:
    """Return the first advice in them. `labelled` says that their labels promise advice."""
    read = []
    for outline in outlines:
        passages, again = tee(_passages(outline, labelled))  # read only as far as the advice
        read.append(again)
        if found := _advice(passages, STATED, labelled):
            return found
    return next(filter(None, (_advice(one, IMPLIED, labelled) for one in read if labelled)), "")


def unlabelled_advice(title: str, parts: Parts) -> str:
    """Return the advice of an entry that has no part for it, from its title or its text."""
    content = parts.outline
    # An entry in another language that has no parts is taken at its word.
    bare = not is_english(content.text) and not any(part.role for part in parts.all)
    # What stands above an article's sections is about the article.
    sections = sorted(content.split()[1], key=lambda one: role_of(one.heading) in _STORY)
    inner = [one.content for one in sections] if len(content.headings) > 3 else [content]
    if stated := titled_advice(title, content) or advice_in(inner, labelled=bare):
        return stated
    passages = list(_passages(content, False))
    if len(passages) == 1 and strength(passages[0].said[0], english=passages[0].english):
        return _advice(passages, IMPLIED, False)
    code = _closing_code(content)  # a problem's remedy may be only a command
    return _command(code) if names_a_fault(title) and _code(code)[0] in _SHELLS else ""


def titled_advice(title: str, content: Outline) -> str:
    """Return the title and the opening of the text, if the title itself is advice."""
    if strength(title, english=is_english(title), is_title=True) < STATED:
        return ""
    is_told = any(Parts(content).having(*TROUBLE))  # then it opens with what went wrong
    opening = advice_in([content]) or ("" if is_told else without_date(gist(content)))
    if not opening and not is_told and (code := _closing_code(content)):
        return _leading_to(title, _code(code)[2])
    said = opening if title.rstrip("…") in opening else f"{title.rstrip('.')}. {opening}"
    return shorten(said.strip(), GIST_LENGTH)


def _leading_to(title: str, code: str) -> str:
    return f"{title.rstrip('.:')}: {code}" if code else _without_lead_in(title)


def _closing_code(content: Outline) -> str:
    last = [block for block in content.blocks if block.kind != "rule"][-1:]
    return "".join(_source(content, block) for block in last if block.kind == "code")


def _advice(passages: Iterable[_Passage], least: int, labelled: bool) -> str:
    kept: list[str] = []
    introduced, previous = False, _END
    for passage, following in pairwise(chain(passages, [_END])):
        if introduced and passage.kind == "item":
            text = " ".join(passage.said)
        else:
            text, introduced = _advising(passage, least, labelled), False
        # One terse item that reads as a command, in a list that describes, is a noun phrase.
        if not kept and previous.kind == passage.kind == "item" and _is_terse(text):
            text = text if following.kind == "item" and _advising(following, least, False) else ""
        previous = passage
        if text.endswith((":", "：")):
            if following.kind == "item" and passage.kind != "item":
                introduced = True
            else:
                text = _without_lead_in(text)
        size = sum(map(len, kept))
        if kept and (size + len(text) > GIST_LENGTH or not text) and kept[-1][-1] not in ":：":
            break
        if text:
            kept.append(text)
        if size + len(text) > _ENOUGH and not introduced:
            break
    text = shorten(joined_line(kept), GIST_LENGTH)
    text = _without_lead_in(text) if text.endswith((":", "：")) else text
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and is_imperative(text) else text


def _is_terse(text: str) -> bool:
    marked = re.search(r"(?i)\b(always|never|not|must|should|use|avoid|an?|the)\b|n't|[`.:]", text)
    return text.isascii() and len(text.split()) < 8 and not marked


def _advising(passage: _Passage, least: int, labelled: bool) -> str:
    """Return the passage from its first sentence of advice to its last, and one that explains."""
    said = passage.said
    at = [n for n, one in enumerate(said) if strength(one, english=passage.english) >= least]
    if not at:
        # Grammar tells too little in other languages, so there the label is believed.
        trusted = labelled and not passage.english and least == IMPLIED
        return " ".join(said) if trusted and passage.kind != "heading" else ""
    start = at[0]
    is_brief = labelled and sum(map(len, said[start:])) < _ENOUGH / 3
    is_afterthought = is_brief and not re.search(r"\b(was|were|had)\b", said[start - 1])
    leans_back = _PRONOUN.match(said[start]) or is_afterthought or not passage.english
    if start and leans_back and len(said[start - 1]) + len(said[start]) < GIST_LENGTH:
        start -= 1
    chosen = said[start : at[-1] + 1]
    if sum(map(len, chosen)) < _ENOUGH / 2:
        chosen = said[start : at[-1] + 2]
    text = " ".join(chosen)
    if len(chosen) == 1 and _POINTS_BACK.match(text) and len(text.split()) < 4:
        return ""
    label = label_of(text)
    return label[1] if label and role_of(label[0]) in ADVICE and is_imperative(label[1]) else text


def _without_lead_in(text: str) -> str:
    """Drop the last sentence, which introduces something that is left out, unless it is whole."""
    *before, last = sentences(text)
    last = last.rstrip(":： ")
    is_whole = (len(last.split()) > 3 or not last.isascii()) and not _POINTS_AHEAD.search(last)
    return " ".join([*before, last] if is_whole else before)


def _passages(outline: Outline, labelled: bool) -> Iterator[_Passage]:
    unwanted = {
        line
        for part in Parts(outline).all
        if (part.role in _NO_ADVICE and (part.level or part.role not in _FIELDS))
        or (part.role == "problem" and part.level and is_field_name(part.label))
        for line in range(part.start, part.end)
    }
    blocks = [block for block in outline.blocks if block.start not in unwanted]
    columns: tuple[str, ...] = ()
    for place, block in enumerate(blocks):
        following = blocks[place + 1] if place + 1 < len(blocks) else None
        if block.kind == "row":
            columns = block.texts if block.level else columns
            texts = [] if block.level or not labelled else [_task(columns, block.texts)]
        elif block.kind == "code":
            opens = labelled and (not place or blocks[place - 1].kind == "heading")
            texts = [_command(_source(outline, block))] if opens else []
        elif block.kind == "heading":
            named = labelled and len(normal(block.text).split()) > 3 and not role_of(block.text)
            texts = [block.text] if named else []
        else:
            texts = _prose(outline, block, following, labelled)
        for text in texts:
            line = _NUMBERING.sub("", without_date(plain(_TICKET.sub("", _unlabelled(text)))))
            said = [one for one in sentences(line[: 6 * GIST_LENGTH]) if _is_usable(one)]
            if said and not is_prompt(text):
                yield _Passage(
                    said, "item" if block.kind == "row" else block.kind, is_english(line)
                )


def _is_usable(sentence: str) -> bool:
    return not (is_placeholder(sentence) or is_prompt(sentence) or BOOKKEEPING.search(sentence))


def _prose(outline: Outline, block: Block, following: Block | None, labelled: bool) -> list[str]:
    """Return the block's paragraphs. One that introduces sub-items or short code is given them."""
    texts = [line for text in block.texts for line in _by_label(text)]
    if not texts or not plain(texts[0]):
        return texts[1:]
    code = _source(outline, block) if block.kind == "item" else ""
    if not fences(code) and following and following.kind == "code":
        code = _source(outline, following)
    has_steps = block.kind == "item" and len(block.texts) > 1 and "```" not in code
    if has_steps and plain(texts[0]).endswith(":") and not any(map(label_of, texts[1:])):
        return [joined_line(texts)]
    language, _, lines = _code(code)
    last = plain(texts[-1])
    if label_of(texts[-1]) and not _unlabelled(texts[-1]):
        texts[-1] = _command(code)
    elif labelled and not block.start and re.fullmatch(r"`[^`]+ [^`]+`\.?", last):
        texts[-1] = f"Use {last}"
    elif lines and last[-1:] not in ".!?。":
        if language in _SHELLS or not _without_lead_in(last):
            texts[-1] = f"{last.rstrip(':：')}: {lines}"
    elif fences(code) and last[-1:] not in ".!?。:：":
        texts[-1] = f"{last}:"
    return texts


def _by_label(text: str) -> list[str]:
    """Split a paragraph at each line that opens with a part's label. Parts without advice go."""
    pieces: list[str] = []
    for line in text.split("\n"):
        found = label_of(line)
        if not pieces or (found and (role_of(found[0]) or line.startswith("**"))):
            pieces.append(line)
        else:
            pieces[-1] += f"\n{line}"
    labels = (label_of(piece.partition("\n")[0]) for piece in pieces)
    roles = (role_of(found[0]) if found else "" for found in labels)
    return [piece for piece, role in zip(pieces, roles, strict=True) if role not in _NO_ADVICE]


def _unlabelled(text: str) -> str:
    first, _, rest = text.partition("\n")
    found = label_of(first)
    is_field = found and role_of(found[0]) and len(found[0].split()) <= 3
    return f"{found[1]}\n{rest}".strip() if found and is_field else text


def _source(outline: Outline, block: Block) -> str:
    return "\n".join(outline.lines[block.start : block.end]) + "\n"


def _code(source: str) -> tuple[str, str, str]:
    """Return a fence's language, its opening comment and, if it is short, its code on one line."""
    found = fences(source)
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


def _command(source: str) -> str:
    """Return a fix that is only code as a sentence. Of long code, only its comment can serve."""
    language, comment, code = _code(source)
    if is_imperative(comment):
        return _leading_to(_NUMBERING.sub("", comment), code)
    verb = "Run" if language in _SHELLS else "Use"
    return f"{verb} {code}" if code and language not in ("", "text") else ""


def _task(columns: tuple[str, ...], cells: tuple[str, ...]) -> str:
    """Return the cell of a table of tasks that says what to do."""
    named = [
        cell
        for name, cell in zip(columns, cells, strict=False)
        if _TASK_COLUMN.search(name) or role_of(name) in ADVICE
    ]
    return max(named or cells, key=len, default="")
