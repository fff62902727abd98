"""The words that every site has, whatever its brain holds.

A client may well be called Shell, Meta or Slate. The theme and Scar's templates have those words,
no rewording could remove them, and they say nothing of anyone. So the check of the built files
passes over such a term; the gates still look for it in every lesson and hand-written page.
"""

import re
from pathlib import Path

from scar_tools.evidence.votes import OUTCOMES
from scar_tools.publish.view import PublicEvidence, PublicLesson

_TEMPLATES = Path(__file__).with_name("templates")
_THEME_FILES = ("*.html", "*.xml", "scar/*", "partials/*.html", "partials/javascripts/*.html")
_WRITTEN_BY_CODE = """
slate default custom dark light mode switch tagged overview feed entry summary urn uuid layer
weak emerging strong active manual distilled failures cost names length format language
"""


def furniture(themes: list[str]) -> str:
    files = list(_TEMPLATES.iterdir())
    for theme in map(Path, themes):
        for pattern in (*_THEME_FILES, "partials/languages/en.html"):
            files += theme.glob(pattern)
    texts = [re.sub(r"(?s)\{#.*?#\}", "", file.read_text("utf-8")) for file in files]
    names = (*PublicLesson._fields, *PublicEvidence._fields, *OUTCOMES, *_WRITTEN_BY_CODE.split())
    return "\n\n".join(["Scar", *names, *texts])
