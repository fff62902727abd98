"""Every way of reading a text: as written, under each layer of escapes, and inside its blobs."""

from collections.abc import Iterator
from typing import NamedTuple

from scar_tools.privacy.blobs import decode_blobs
from scar_tools.privacy.documents import Form
from scar_tools.privacy.escapes import (
    DEEPEST,
    touches_escape,
    unescape,
    unescape_backslashes,
    unescape_entities,
)
from scar_tools.privacy.markup import strip_highlighting
from scar_tools.privacy.views import Span, View

_BLOB_DEPTH = 3


class Layer(NamedTuple):
    """One reading. A `final` one has no escapes left to read."""

    view: View
    final: bool

    def locate(self, start: int, end: int) -> Span | None:
        """The span's place in the original, or None if a deeper layer is to judge it."""
        if not self.final and touches_escape(self.view.text, start, end):
            return None
        return self.view.origin(start, end)


def layers(text: str, form: Form) -> Iterator[Layer]:
    """The readings of `text`, outermost first."""
    view = View(text)
    # In these formats an escape is never anything else, so the text as written needs no look.
    if form == "page":
        view = unescape_entities(strip_highlighting(view))
    elif form == "json":
        view = unescape_backslashes(view)
    return _peel(view, _BLOB_DEPTH)


def _peel(view: View, blob_depth: int) -> Iterator[Layer]:
    for _ in range(DEEPEST):
        inner = unescape(view)
        if inner is view:
            break
        yield Layer(view, final=False)
        view = inner
    yield Layer(view, final=True)
    if blob_depth and (blobs := decode_blobs(view)):
        yield from _peel(blobs, blob_depth - 1)
