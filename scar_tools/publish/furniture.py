"""The words that every site has, whatever its brain holds.

A client may well be called Shell, Meta or Slate. The theme and Scar's templates have those words,
no rewording could remove them, and they say nothing of anyone. So the check of the built files
looks for such a term only in what people wrote, and not in the pages that wrap it.
"""

import re
from pathlib import Path

from scar_tools.evidence.votes import OUTCOMES
from scar_tools.privacy.denylist import Term
from scar_tools.privacy.scanner import Scanner
from scar_tools.publish.view import PublicEvidence, PublicLesson

_TEMPLATES = Path(__file__).with_name("templates")
_THEME_FILES = ("*.html", "*.xml", "scar/*", "partials/*.html", "partials/javascripts/*.html")
_WRITTEN_BY_CODE = """
slate default custom dark light mode switch tagged overview feed entry summary urn uuid layer
weak emerging strong active manual distilled failures cost names length format language
"""


def furniture_terms(terms: list[Term], themes: list[str]) -> set[Term]:
    text, rest = _furniture(themes), set(terms)
    while found := Scanner(rest).listed_in(text, rest):  # one spelling can hide another
        rest -= found
    return set(terms) - rest


def _furniture(themes: list[str]) -> str:
    files = list(_TEMPLATES.iterdir())
    for theme in map(Path, themes):
        for pattern in (*_THEME_FILES, "partials/languages/en.html"):
            files += theme.glob(pattern)
    texts = [re.sub(r"(?s)\{#.*?#\}", "", file.read_text("utf-8")) for file in files]
    names = (*PublicLesson._fields, *PublicEvidence._fields, *OUTCOMES, *_WRITTEN_BY_CODE.split())
    return "\n\n".join(["Scar", *names, *texts])
