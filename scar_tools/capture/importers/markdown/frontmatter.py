"""Other tools' frontmatter, read as its writer meant it.

Much of it is not valid YAML (an item that opens with a backtick), and some is valid but misread
(`PR #39` is cut short, `fails: no route` becomes a mapping). So the layout is read by line, and
YAML only resolves quotes. Every value is a list of text; a nested mapping gives `key: value` items.
"""

import re
import textwrap

import yaml

Header = dict[str, list[str]]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LONGEST = 64 * 1024
_KEY = re.compile(r"""["']?([^\W\d][\w .-]{0,60}?)["']? ?:(?!//)(.*)""")
_TOML = re.compile(r"\s*\+\+\+\n(.*?)\n\+\+\+\n", re.DOTALL)
_NESTED_KEY = re.compile(r"[\w-]+:(\s|$)")
_BLOCK_SCALAR = re.compile(r"[|>][+-]?\d?[+-]?(\s+#.*)?")
_COMMENT = re.compile(r"(?:^(\S*)\s|\s\s)\s?#\s.*")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def split(text: str) -> tuple[Header, str]:
    """Return the frontmatter, with keys in lower snake case, and the body."""
    lines = text.lstrip("\n \t").split("\n")
    if toml := _TOML.match(text):
        pairs = re.sub(r"(?m)^([\w-]+) *= *", r"\1: ", toml[1])
        return _read(pairs.split("\n")), text[toml.end() :]
    opened = lines[0].rstrip() == "---"
    first = 1 if opened else 0
    for end in range(first, len(lines)):
        line = lines[end]
        if line.rstrip() in ("---", "..."):
            header = _read(lines[first:end])
            if header and (opened or len(header) > 2):
                return header, "\n".join(lines[end + 1 :])
            break
        if _starts_body(lines, end) or (not opened and not _fits_header(line)):
            if opened and (header := _read(lines[first:end])):  # never closed
                return header, "\n".join(lines[end:])
            break
    return {}, text


def commas(text: str) -> list[str]:
    """Split `a, b` or `[a, "b"]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    parts = (part.strip().strip("\"'`") for part in re.split(r"[,，、]", text))
    return [part for part in parts if part]


def _fits_header(line: str) -> bool:
    return not line.strip() or line[0] in " \t-" or _KEY.match(line) is not None


def _starts_body(lines: list[str], at: int) -> bool:
    """Whether a `#` line is the body's first heading, rather than a YAML comment on a key."""
    if at == 0 or lines[at - 1].strip() or not re.match(r"#{1,3} \S", lines[at]):
        return False
    following = next((line for line in lines[at + 1 : at + 4] if line.strip()), "")
    if following.startswith("# ") or following.rstrip() == "---":
        return False
    return not _NESTED_KEY.match(following.lstrip("- "))


def _read(lines: list[str]) -> Header:
    chunks: list[tuple[str, list[str]]] = []
    for line in textwrap.dedent("\n".join(lines).expandtabs(2)).split("\n"):
        if match := _KEY.match(line):
            chunks.append((re.sub(r"[ -]+", "_", match[1].strip().lower()), [match[2].strip()]))
        elif chunks and not line.startswith("#"):
            chunks[-1][1].append(line)
    header: Header = {}
    for key, (inline, *rest) in chunks:
        header.setdefault(key, []).extend(item for item in _values(inline, rest) if item)
    return header


def _values(inline: str, rest: list[str]) -> list[str]:
    if _BLOCK_SCALAR.fullmatch(inline):
        return [textwrap.dedent("\n".join(rest)).strip()]
    rest = [line.strip() for line in rest if line.strip() and not line.lstrip().startswith("# ")]
    inline = "" if inline.startswith("# ") else inline
    if inline or not rest or not (rest[0].startswith("-") or _NESTED_KEY.match(rest[0])):
        return _inline(" ".join([inline, *rest]).strip())
    items: list[str] = []
    for line in rest:
        if line == "-" or line.startswith("- "):
            item = line[1:].strip()
            items.append("" if _BLOCK_SCALAR.fullmatch(item) else item)
        elif not items or (not rest[0].startswith("-") and _NESTED_KEY.match(line)):
            items.append(line)
        else:
            items[-1] += " " + line
    return [scalar(item.strip()) for item in items]


def _inline(text: str) -> list[str]:
    if text.startswith("["):
        if (items := _yaml_scalars(text)) is not None and not re.search(r"\s#\S", text):
            return items
        if (bare := without_comment(text)).endswith("]") and bare.count("[") == 1:
            return commas(bare)
    return [scalar(text)]


def scalar(text: str) -> str:
    """One value without its quotes or its comment."""
    if text[:1] in ("'", '"'):
        if items := _yaml_scalars(text):
            return items[0].strip()
        text = without_comment(text)
        return text[1:-1] if text[-1] == text[0] else text
    return "" if text in ("~", "null") else without_comment(text)


def without_comment(text: str) -> str:
    """Cut `high # why` and `two words  # why`, but keep `PR #39` and `lines with # in them`."""
    return _COMMENT.sub(lambda match: match[1] or "", text, count=1).strip()


def _yaml_scalars(text: str) -> list[str] | None:
    """Return the scalars, or None if YAML would misread them. Aliases are never expanded."""
    if len(text) > _LONGEST or text.count("[") > 100:
        return None
    try:
        events = list(yaml.parse(text, Loader=_LOADER))
    except (yaml.YAMLError, UnicodeError):
        return None
    if any(isinstance(event, yaml.MappingStartEvent | yaml.AliasEvent) for event in events):
        return None
    items = [event.value for event in events if isinstance(event, yaml.ScalarEvent)]
    return None if any(_CONTROL.search(item) for item in items) else items
