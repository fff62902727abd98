"""The templates of the generated pages, and the filters that they use."""

import re
from functools import cache

import jinja2
from markupsafe import Markup

from scar_tools.brain.access.public_view import PublicLesson
from scar_tools.publish.catalog import group_slug
from scar_tools.publish.highlight import code_block
from scar_tools.publish.markup import render_line, render_title
from scar_tools.text.signatures.model import Signature
from scar_tools.text.wording import plural, squeezed

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_ACRONYM = re.compile(r"\b(?:ai|api|cd|ci|cli|css|db|html|http|sql|ui|ux)\b")
_COMMENTS = {
    "// {}": "c cpp cs csharp dart go h java javascript js jsx kotlin kt mjs php rs rust scala "
    "swift ts tsx typescript",
    "-- {}": "haskell hs lua sql",
    "/* {} */": "css scss",
    "<!-- {} -->": "html md xml",
}


def gist(lesson: PublicLesson) -> str:
    """Return the text that stands for a lesson in a list."""
    return lesson.action or lesson.summary or lesson.mechanism


def shorten(text: str, most: int = 200) -> str:
    text = squeezed(text)
    if len(text) <= most:
        return text
    return (text[:most].rpartition(" ")[0] or text[:most]).rstrip(",;:.") + "…"


def name_as_words(name: str) -> str:
    name = _ACRONYM.sub(lambda word: word[0].upper(), name.replace("-", " ").replace("_", " "))
    return name[:1].upper() + name[1:]


def language(check: Signature) -> str:
    """Return the language of a check's examples, as a name or a file extension. It may be empty."""
    if check.kind == "command":
        return "sh"
    extension = re.search(r"\.\{?(\w+)[\w,}]*$", check.paths[0]) if check.paths else None
    return (check.language or (extension[1] if extension else "")).lower()


def waiver(lesson: PublicLesson) -> str:
    """Return the comment that waives a lesson's check, in the syntax of the files that it reads."""
    name = language(lesson.signature) if lesson.signature else ""
    form = next((form for form, names in _COMMENTS.items() if name in names.split()), "# {}")
    return form.format(f"scar: allow {lesson.id} REASON")


def _summary(text: str) -> Markup:
    """Render a one-line summary without links. Code that the cut falls in stays code."""
    short = shorten(_LINK.sub(r"\1", text))
    return render_title(short + "`" * (short.endswith("…") and short.count("`") % 2))


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("scar_tools.publish"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=code_block,
        count=plural,
        decimal=lambda hundredths: f"{hundredths / 100:g}",
        gist=gist,
        language=language,
        line=render_line,
        slug=group_slug,
        summary=_summary,
        telling=lambda groups, catalog: catalog.tells_apart(groups),
        title_html=render_title,
        waiver=waiver,
        words=name_as_words,
    )
    return environment
