"""Checks cut mechanically from a fix. Most are too narrow, so they are only ever offered."""

import difflib
import keyword
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scar_tools.brain.brain import Brain
from scar_tools.brain.formats.change import Hunk
from scar_tools.brain.verification import verify
from scar_tools.checks.scan.hits import ALL_OVER, Place, trial_hits
from scar_tools.curation.distill.languages import language_globs
from scar_tools.text.signatures.model import Signature
from scar_tools.text.signatures.proof import prove

_MOST_OFFERED = 5
_MOST_LINES_TRIED = 8
_LONGEST_LINE = 160
_TOKEN = re.compile(r"\s*(?:\w+|\S)")  # each with the space before it
_COMMENT = re.compile(r"\s*(#|//|/\*|\*|--|<!--|\"\"\"|$)")
_KEYWORDS = {*keyword.kwlist, "case", "catch", "const", "let", "new", "of", "throw", "var"}
_STRING = re.compile(r"""(["'`]).*?\1""")
# An article before a word: a line inside a docstring or a block comment.
_PROSE = re.compile(r"(?i)\b(?:an?|the|this) (?!(?:and|as|else|for|i[fns]|or)\b)[\w:]")


class Candidate(NamedTuple):
    pattern: str
    hits: list[Place]
    rewrite: tuple[str, ...]  # the pattern with groups and its `fix`, if the fix shows one


def candidates(brain: Brain, hunks: Sequence[Hunk]) -> list[Candidate]:
    """Regular expressions that tell before from after, those with a few other hits first."""
    paths = language_globs(hunk.path for hunk in hunks)
    pairs = [pair for hunk in hunks for pair in _replacements(hunk)]
    code = [(old, new) for old, new in pairs if not _PROSE.search(_STRING.sub("''", old))]
    signatures, rewrites = {}, {}
    for old, new in (code or pairs)[:_MOST_LINES_TRIED]:
        for series in _patterns(old, new):
            for signature in (Signature("regex", pattern, paths=paths) for pattern in series):
                if verify(signature, hunks).verified and not prove(signature).problems:
                    signatures[signature.pattern] = signature
                    rewrites[signature.pattern] = _rewrite(signature.pattern, old, new, hunks)
                    break
    found = [Candidate(p, hits, rewrites[p]) for p, hits in trial_hits(brain, signatures).items()]
    found.sort(key=lambda one: (len(one.hits) > ALL_OVER, not one.hits))
    return found[:_MOST_OFFERED]


def _rewrite(pattern: str, old: str, new: str, hunks: Sequence[Hunk]) -> tuple[str, ...]:
    """What took the match's place, with a group for each wildcard; none if it names a variable."""
    grouped = pattern.replace(r"\w+", r"(\w+)")
    if not (match := re.search(grouped, old)):
        return ()
    before, after = old[: match.start()], old[match.end() :]
    if not (new.startswith(before) and new.endswith(after)):
        return ()
    tokens = _TOKEN.findall(new[len(before) : len(new) - len(after)])
    words, bound = [token.strip() for token in tokens], match.groups()
    if any(_is_variable(words, n) and word not in bound for n, word in enumerate(words)):
        return ()
    fix = "".join(
        token.replace(word, f"${bound.index(word) + 1}") if word in bound else token
        for token, word in zip(tokens, words, strict=True)
    )
    signature = Signature("regex", grouped, fix=fix)
    return (grouped, fix) if fix and verify(signature, hunks).fix_verified else ()


def _replacements(hunk: Hunk) -> Iterator[tuple[str, str]]:
    """Each removed line of code, with the added line that is most like it, if any is."""
    added = [line.strip() for line in hunk.changed("+")]
    for line in map(str.strip, hunk.changed("-")):
        is_code = not _COMMENT.match(line) and len(line) <= _LONGEST_LINE
        if is_code and line not in added and "REDACTED" not in line:
            yield line, "".join(difflib.get_close_matches(line, added, n=1, cutoff=0.5))


def _patterns(old: str, new: str) -> list[list[str]]:
    """Ever wider windows around the change: with its variables as wildcards, and as written."""
    tokens = _TOKEN.findall(old)
    words, new_words = ([token.strip() for token in _TOKEN.findall(line)] for line in (old, new))
    edits = difflib.SequenceMatcher(None, words, new_words, autojunk=False).get_opcodes()
    first, last = next((edit[1:3] for edit in edits if edit[0] != "equal"), (0, len(words)))
    literal = [re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", token) for token in tokens]
    general = [
        re.sub(r"\w+", r"\\w+", token)
        if _is_variable(words, n) and not first <= n < last
        else token
        for n, token in enumerate(literal)
    ]
    margins = range(1, len(words) + 1)
    windows = [(max(first - margin, 0), min(last + margin, len(words))) for margin in margins]
    # What stands before the change, such as the name that is assigned, is often incidental.
    onward = [(first, end) for _, end in windows] if first < last else []
    whole = [(0, len(words))]
    series = (general, onward), (general, windows), (literal, windows), (literal, whole)
    return [list(_joined(parts, words, spans)) for parts, spans in series]


def _is_variable(words: list[str], at: int) -> bool:
    """Whether a word is a plain name: not a keyword, an attribute, or what is called or indexed."""
    before, after = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
    plain = re.fullmatch(r"[a-z_]\w*", words[at]) and words[at] not in _KEYWORDS
    return bool(plain) and before not in (".", '"', "'") and after not in ("(", "=")


def _joined(parts: list[str], words: list[str], spans: list[tuple[int, int]]) -> Iterator[str]:
    """The pattern of each window that has a word of its own and balanced brackets."""
    for start, end in spans:
        pattern, window = "".join(parts[start:end]).strip(), words[start:end]
        balanced = sum(map(window.count, "([{")) == sum(map(window.count, ")]}"))
        named = re.search(r"\w{3}", pattern.replace(r"\w+", " "))
        if named and ((balanced and len(window) > 2) or len(window) == len(words)):
            opening = r"\b" if re.match(r"\w", pattern) and window[0].isascii() else ""
            closing = r"\b" if re.search(r"\w$", pattern) and window[-1].isascii() else ""
            yield opening + pattern + closing
            if end == len(words):
                yield opening + pattern + "$"
