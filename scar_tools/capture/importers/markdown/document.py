"""A source file, as every format sees it."""

from functools import cached_property

from scar_tools.brain.formats.details import with_details
from scar_tools.capture.importers.entry import unique
from scar_tools.capture.importers.markdown import frontmatter
from scar_tools.capture.importers.markdown.dates import BLANK_DATE, date_in
from scar_tools.capture.importers.markdown.headings import ADVICE, role_of
from scar_tools.capture.importers.markdown.parts import Parts
from scar_tools.capture.importers.markdown.prose import plain, stem, unslug
from scar_tools.text.outline import Outline
from scar_tools.text.wording import squeezed


class Document:
    """`text` has `\\n` line ends, and `path` is a POSIX one."""

    def __init__(self, text: str, path: str) -> None:
        self.text, self.path, self.stem = text, path, stem(path)
        self.header, self.body = frontmatter.split(text)
        self.outline = Outline(self.body)

    @cached_property
    def parts(self) -> Parts:
        keys = (key for key in self.header if role_of(key) in ("cause", *ADVICE))
        worded = (key for key in keys if any(" " in value for value in self.header[key]))
        return Parts(self.outline, header={unslug(key): self.first(key) for key in worded})

    @property
    def title(self) -> str:
        return self.first("title") or plain(self.outline.title) or unslug(self.stem)

    @property
    def tags(self) -> tuple[str, ...]:
        return unique(frontmatter.commas(",".join(self.header.get("tags", ()))))

    @property
    def why_blank(self) -> str:
        """Why a file that should be one entry has nothing to import, if that is so."""
        if any(map(BLANK_DATE.match, (self.first("date", "created"), self.parts.value("date")))):
            return "a template"
        return "" if self.header or self.outline.blocks != self.outline.headings else "no text"

    def first(self, *keys: str) -> str:
        """The frontmatter's value for the first of `keys` that has one, as one line."""
        return next((squeezed(" ".join(self.header[k])) for k in keys if self.header.get(k)), "")

    def date(self, *keys: str) -> str:
        """The date under `date`, `created` or `keys`, or else in its `Date` part or its name."""
        stated = map(self.first, ("date", "created", *keys))
        return date_in(*stated, self.parts.value("date"), self.stem)

    def with_header(self, text: str, *mapped: str) -> str:
        """Return `text` with the frontmatter as its details, but for the keys that are `mapped`."""
        return with_details(text, {k: v for k, v in self.header.items() if k not in mapped})
