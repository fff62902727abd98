"""Keeping listed names out of MkDocs' log, which names pages and links, and is public in CI."""

import logging
from collections.abc import Callable


class _Masker(logging.Filter):
    def __init__(self, mask: Callable[[str], str]) -> None:
        super().__init__()
        self.mask = mask

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.mask(record.getMessage()), ()
        return True


def mask_log(mask: Callable[[str], str]) -> None:
    """Pass each message of MkDocs and its plugins through `mask`, in place of any earlier one."""
    for handler in logging.getLogger("mkdocs").handlers:  # a logger's filter misses its children
        handler.filters = [each for each in handler.filters if not isinstance(each, _Masker)]
        handler.addFilter(_Masker(mask))
