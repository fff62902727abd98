"""What headings and labels mean, in the languages that teams write them in."""

import re
from functools import lru_cache

from scar_tools.capture.importers.markdown.heading_words import WORDS
from scar_tools.text.verbs import word_set
from scar_tools.text.wording import squeezed

# What to do next time comes before what was done that once.
ADVICE = ("rule", "prevention", "lesson", "fix")
TROUBLE = ("problem", "symptom", "cause")
COLLECTION = re.compile(
    r"\b(lessons|learnings|rules|entries|notes|gotchas|session|pitfalls|mistakes|issues"
    r"|anti-?patterns|caveats|quirks|limitations|not to do|don['’]?ts?\W*$)\b|教训|教訓",
    re.IGNORECASE,
)
# A heading that is a question, or a sentence's worth of words, has the role of what it asks about.
_ASKS = {
    "tried": r"(did ?n.t|did not|does ?n.t) work|\b(we|i|was) tried|tried (first|and|that)",
    "praise": r"\b(went|go|did|worked) (well|right)(?<!n.t go well)(?<!not go well)|lucky",
    "shortfall": r"(n.t|not) go (so |as )?well|(went|go) (badly|poorly)|\bbetter$|improved?$",
    "prevention": r"\b(prevent|avoid|recur)|\b(again|next time|in (the )?future)\b",
    "rule": r"differently|instead|\b(should|can) (i|we|you) do",
    "lesson": r"\blearn|take ?away|taught",
    "fix": r"^(how|what)\b.*\b(fix|changed|resol|solv|recover|mitigat|remediat|restor|work around)",
    "cause": r"\bcause|contribut|allowed|led to|^why\b.*\b(happen|occur|fail|br[eo]a?k)",
    "symptom": r"\b(you|users?|we)(.ll| will)? (see|saw|notice)|look like",
    "problem": r"\b(happened|broke|(went|go|goes) wrong)$",
    "context": r"\b(impact|affected)",
}
_FAULT = re.compile(
    r"\b(no|not|\w+n['’]t|cannot|unable|fail(s|ed|ing|ure)?|missing|slow(er)?|wrong|empty|stuck"
    r"|hangs?|crash\w*|denied|rejected|blocked|broken|invalid|unexpected|timeout)\b"
    r"|(error|exception)\b|^[`\"“].+[`\"”]$",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(what|why|how|where|who|which|things|could|can)\b")
# A short phrase is about its last noun, whatever qualifies it, as in "Blameless root cause".
_TOPICAL = {
    role: re.sub(r"\|(why\$|decision|diagnosis)(?=\||$)", "", WORDS[role])
    for role in ("cause", "timeline", "symptom", "follow-up", "prevention", "lesson", "fix")
} | {"rule": "rule|guidance|advice|recommendation|规则|規則|규칙", "summary": "summary|摘要"}
WIDE = re.compile(r"[\u3040-\ud7ff]")  # a Chinese, Japanese or Korean letter
_PHRASE_END = (
    r"(?=$|[,/]| (?:and|&|/|of|from|analysis|plan|strateg\w+|steps|learn\w+|applied)\b)"
    r"|(?<=[\u3040-\u9fff])"
)
# Other nouns also end the titles of entries, such as "Timezone problem", unless only these precede.
_QUALIFIERS = re.compile(
    r"^((\w+(ed|al|ly|ble|ary)|most|common|main|immediate|quick|future|further|long|short"
    r"|current|permanent|term|our|known|underlying|core|key|steps|to|incident) )+"
)
_COMMON = word_set(
    """
    what why how where who which things could can should would will do does did didn't don't is are
    was were be been have has had we i you it this that the a an to of from in for so as not our
    they there go went gone done happening again next time future incident issue problem root well
    we'll you'll fix
    """
)
_ROLES = [
    # Scripts without spaces have no word boundary to match.
    (role, re.compile(rf"(?:{words})(?:\b|(?<=[\u3040-\u9fff]))"))
    for role, words in WORDS.items()
]
_ABOUT = [
    (role, re.compile(rf"(?:\b|(?<=[\u3040-\u9fff]))(?:{words})(?:{_PHRASE_END})"))
    for role, words in _TOPICAL.items()
]


@lru_cache(maxsize=4096)
def normal(label: str) -> str:
    """Normalise a label: `2. **The Root-Cause** (final):` becomes `root cause`."""
    label = re.sub(r"[(（][^()（）]*[)）]", "", label[:120].casefold())
    label = re.sub(r"^[\W\d_]*(?:[一二三四五六七八九十]、)?(?:the )?", "", label)
    return squeezed(re.sub(r"[-_*`:：?]", " ", label))


@lru_cache(maxsize=4096)
def role_of(label: str) -> str:
    """The role of a heading or label, or nothing."""
    bracketed = re.search(r"[(（]([^()（）]+)[)）]", label)
    in_brackets = _plain_role(normal(bracketed[1])) if bracketed else ""
    if in_brackets and re.search(r"[^\W\x00-\x7f]", normal(label)):  # it is a translation
        return in_brackets
    label = normal(label)
    is_short = _fits(label, 5, 48)
    subject = re.split(r" (?:to|for|in|on|at|by|with|without|before|after|until) ", label)[0]
    about = (role for role, words in _ABOUT if is_short and words.search(subject))
    return _plain_role(label) or next(about, "") or in_brackets * (len(label.split()) == 1)


def _fits(label: str, words: int, letters: int) -> bool:
    """Whether the label is that short. In Chinese, Japanese or Korean, a few letters say more."""
    most = 12 if WIDE.search(label) else letters
    return len(label.split()) <= words and len(label) <= most


def _plain_role(label: str) -> str:
    """The role of a label that names a part whatever the text around it."""
    if role := _opening_role(label):
        return role
    if _is_question(label):
        return next((role for role, asks in _ASKS.items() if re.search(asks, label)), "")
    bare = _QUALIFIERS.sub("", label)
    return _opening_role(bare) if len(bare.split()) <= 2 else ""


def _opening_role(label: str) -> str:
    return next((role for role, words in _ROLES if words.match(label)), "")


def _is_question(label: str) -> bool:
    """Whether it asks what any entry might be asked: all but a word or two are common ones."""
    own = [word for word in re.findall(r"[\w']+", label.replace("’", "'")) if word not in _COMMON]
    return _QUESTION.match(label) is not None and len(own) <= 2


def names_a_fault(heading: str) -> bool:
    """Whether a heading says that one thing is wrong, or quotes a message."""
    return _FAULT.search(heading) is not None


def is_field_name(label: str) -> bool:
    """Whether a heading only names a part (`Root cause`), unlike `Lesson 2: Pin the locale`."""
    words = normal(label)
    short = _fits(words, 3, 28) or _is_question(words)
    named = _plain_role(words) or role_of(label) in ("cause", "timeline", "follow-up")
    return short and bool(named) and not re.search(r"\d|[:：]\s*[^\s*]", words + label[4:])
