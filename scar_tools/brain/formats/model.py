"""Records and lessons, with the one declaration of each frontmatter key.

Paths are POSIX and relative to the root; dates are `YYYY-MM-DD` or empty.
"""

from typing import Annotated, Literal, NamedTuple

from scar_tools.text.signatures.model import Signature

RECORD_TRIGGERS = ("test", "user", "api", "error", "deployment", "migration", "self", "manual")
AGENT = "agent"
SIGHTING_KINDS = ("observation", "hypothesis", "feedback", "refusal", "quarantine", "decision")
CONFIDENCE_LABELS = {"low": 30, "medium": 50, "high": 70}
VISIBILITIES = ("public", "private")
STATUSES = ("active", "retired")
KINDS = ("lesson", "meta", "strength")
ORIGINS = ("distilled", "manual", "imported")


ValueType = Literal[
    "line",  # text, put on one line
    "text",
    "raw",  # text that a program wrote, so a `#` after it is not reported
    "scope",
    "list",
    "ids",
    "date",
    "flag",
    "choice",
    "category",
    "visibility",
    "confidence",
    "signature",
]


class Key(NamedTuple):
    """A frontmatter key. Annotating a field of `Record` or `Lesson` with one declares it.

    `published`: the leak check reads it, and exports and attached repositories get it. The site
    gets it only if `PublicLesson` names it too. `draftable`: a model's draft may set it.
    `merged`: merging two lessons joins their lists, or fills in a value that the kept one lacks.
    """

    type: ValueType  # picks its reader and its JSON Schema
    description: str
    choices: tuple[str, ...] = ()
    published: bool = True
    draftable: bool = False
    merged: bool = False

    @property
    def is_list(self) -> bool:
        return self.type in ("list", "ids")


Texts = tuple[str, ...]
_SCOPE = Key("scope", "The client or project that it belongs to.", published=False)
_SOURCE = Key("raw", "Where an import came from.", published=False)
_IMPORTED = Key("raw", "What `scar import` needs to update it.", published=False)


class Record(NamedTuple):
    """A private incident. No part of it reaches the site or an export, whatever its keys say."""

    id: str
    path: str
    title: Annotated[str, Key("line", "What went wrong, in one line.")] = ""
    date: Annotated[str, Key("date", "The day that it happened, as YYYY-MM-DD.")] = ""
    trigger: Annotated[str, Key("choice", "What brought it to light.", RECORD_TRIGGERS)] = ""
    incident: Annotated[str, Key("text", "Records that share an incident count once.")] = ""
    told_by: Annotated[
        str, Key("choice", "An agent's own word, with no fix. All such count once.", (AGENT,))
    ] = ""
    private_terms: Annotated[Texts, Key("list", "Names that join the denylist.")] = ()
    scope: Annotated[str, _SCOPE] = ""
    source: Annotated[str, _SOURCE] = ""
    imported: Annotated[str, _IMPORTED] = ""
    quotes: Annotated[Texts, Key("ids", "The ids of public lessons whose words it repeats.")] = ()
    supports: Annotated[Texts, Key("ids", "The lessons that it is further evidence for.")] = ()
    happened: str = ""
    cause: str = ""
    fix: str = ""
    body: str = ""

    @property
    def complete(self) -> bool:
        """Only a record with all three sections counts as evidence."""
        return bool(self.happened and self.cause and self.fix)


class Lesson(NamedTuple):
    """A distilled claim. A rule is a lesson that lives in the rules folder."""

    id: str
    path: str
    is_rule: bool = False
    title: Annotated[str, Key("line", "The claim, in one line.", draftable=True)] = ""
    visibility: Annotated[
        str, Key("visibility", "Only `public` is ever published.", VISIBILITIES)
    ] = "private"
    shared: Annotated[
        bool,
        Key(
            "flag",
            "Other repositories get it, if it has no scope.",
            published=False,
        ),
    ] = False
    mechanism: Annotated[
        str, Key("text", "Why the failure happens.", draftable=True, merged=True)
    ] = ""
    action: Annotated[str, Key("text", "What to do instead.", draftable=True)] = ""
    summary: Annotated[str, Key("text", "What it is about, shown if it has no action.")] = ""
    triggers: Annotated[
        Texts,
        Key("list", "Two or more tasks that should bring it to mind.", draftable=True, merged=True),
    ] = ()
    records: Annotated[
        Texts,
        Key(
            "ids",
            "The ids of the records that it rests on.",
            published=False,
            draftable=True,
            merged=True,
        ),
    ] = ()
    # As declared, in hundredths. Only the cap reads it.
    confidence: Annotated[
        int | None, Key("confidence", "Capped at what is earned.", draftable=True)
    ] = None
    category: Annotated[
        str, Key("category", "The kind of mistake.", draftable=True, merged=True)
    ] = ""
    topic: Annotated[str, Key("line", "The subject that groups it on the site.", merged=True)] = ""
    signature: Annotated[
        Signature | None,
        Key(
            "signature",
            "A check that recognises the mistake. Bare text is an unproven regex.",
            draftable=True,
        ),
    ] = None
    tags: Annotated[
        Texts, Key("list", "Subjects, for search and the site.", draftable=True, merged=True)
    ] = ()
    tools: Annotated[
        Texts, Key("list", "Tools whose mention in a task favours it.", draftable=True, merged=True)
    ] = ()
    task_types: Annotated[
        Texts, Key("list", "Kinds of task that favour it.", draftable=True, merged=True)
    ] = ()
    paths: Annotated[
        Texts, Key("list", "Globs of the files that it bears on.", draftable=True, merged=True)
    ] = ()
    related: Annotated[
        Texts, Key("ids", "The ids of related lessons.", draftable=True, merged=True)
    ] = ()
    aliases: Annotated[
        Texts, Key("ids", "Former ids, which outcomes, waivers and links still reach.")
    ] = ()
    private_aliases: Annotated[
        Texts,
        Key(
            "ids",
            "Those of `aliases` from before it was published or shared, which stay in the brain.",
            published=False,
            merged=True,
        ),
    ] = ()
    created: Annotated[str, Key("date", "The day that it was written, as YYYY-MM-DD.")] = ""
    always: Annotated[bool, Key("flag", "It bears on every task.", merged=True)] = False
    scope: Annotated[str, _SCOPE] = ""
    status: Annotated[
        str, Key("choice", "A retired lesson is not recalled or enforced.", STATUSES)
    ] = "active"
    kind: Annotated[
        str,
        Key(
            "choice",
            "A meta lesson sums up `members`; a strength goes well.",
            KINDS,
            draftable=True,
        ),
    ] = "lesson"
    members: Annotated[
        Texts,
        Key(
            "ids", "The ids of the lessons that a meta lesson sums up.", draftable=True, merged=True
        ),
    ] = ()
    origin: Annotated[
        str, Key("choice", "A distilled lesson, the default, must cite a record.", ORIGINS)
    ] = "distilled"
    source: Annotated[str, _SOURCE] = ""
    imported: Annotated[str, _IMPORTED] = ""
    override: Annotated[
        str, Key("text", "Why a rule is in force before it is eligible.", published=False)
    ] = ""
    body: str = ""

    @property
    def public(self) -> bool:
        return self.visibility == "public"

    @property
    def included(self) -> str:
        """The name of the included brain that it is from; empty for a brain's own."""
        return self.id.rpartition("/")[0]

    def without_unpublished(self) -> "Lesson":
        """Return a copy in which each unpublished key has its default value."""
        return self._replace(**{name: self._field_defaults[name] for name in UNPUBLISHED_KEYS})


def _keys(model: type) -> dict[str, Key]:
    hints = model.__annotations__.items()
    return {name: hint.__metadata__[0] for name, hint in hints if hasattr(hint, "__metadata__")}


RECORD_KEYS = _keys(Record)
LESSON_KEYS = _keys(Lesson)
UNPUBLISHED_KEYS = tuple(name for name, key in LESSON_KEYS.items() if not key.published)
