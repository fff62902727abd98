"""Scar's handler for python-frontmatter. Importing it loads PyYAML, so import it where used."""

import re

from frontmatter.default_handlers import BaseHandler

from scar_tools.errors import Malformed

_MAX_BYTES = 256 * 1024  # published ast-grep rules reach 53 KiB
_OPENING = re.compile(r"(?:[ \t]*\n)*---[ \t]*\n")


class StrictHandler(BaseHandler):
    """Splits at lines of exactly `---`, and raises Malformed where the library gives no keys.

    Call it directly: `frontmatter.parse` strips the text, which moves line numbers and unindents
    a body that opens with a code block.
    """

    FM_BOUNDARY = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)

    def opening_line(self, text: str) -> int:
        """Return the number of the opening fence's line. Only blank lines may precede it."""
        if opening := _OPENING.match(text):
            return opening[0].count("\n")
        raise Malformed("no-frontmatter", 1, "has no frontmatter", "start it with a line of `---`")

    def split(self, text: str) -> tuple[str, str]:
        line = self.opening_line(text)
        try:
            block, body = super().split(text)
        except ValueError:
            problem = "the frontmatter never ends"
            fix = "close it with `---`"
            raise Malformed("no-closing-fence", line, problem, fix) from None
        if len(block.encode("utf-8", "replace")) > _MAX_BYTES:
            problem = "the frontmatter is over 256 KiB"
            fix = "move long text to the body"
            raise Malformed("too-large", line, problem, fix)
        return block, body
