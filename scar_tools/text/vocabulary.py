"""What recall knows about English before it has read a lesson.

A brain's own text says which words are common only once it is large. In a brain of five lessons
"file" looks as rare as "toISOString", so short lists stand in until the counts take over.
"""

from functools import cache, lru_cache

from scar_tools.text.words import is_unspaced, pieces, stem, words

# Grammar and courtesy: never evidence that a lesson bears on a task.
_EMPTY = """
a about above actually again against ah all almost already also although always am among an and
another any anyone anything anyway are aren as at be because been before being below between both
but by bye can cannot could couldn did didn do does doesn doing don during each either else etc
even ever every everything for from had hadn has hasn have haven having he hello her here hers hey
hi him his hmm how however i if in into is isn it its itself just kindly let lets may maybe me
might mine more most much must my myself neither no nope nor not nothing now of off oh ok okay on
once only onto or other others ought our ours out over own perhaps please quite rather really same
shall she should shouldn since so some someone something sorry still such sure than thank thanks
that the their theirs them then there these they this those though through thus to too under unless
until up upon us very via was wasn we were weren what whatever when whenever where whether which
while who whom whose why will with within without won would wouldn yeah yep yes yet you your yours
yourself
"""

# What people say to steer a conversation. A task made only of these finds nothing.
_TALK = """
agree ahead alright approve awesome back bad begin best better bit brilliant carry check come
continue cool correct done easy enough exactly excellent explain far feel fine finish fix get give
go going good got great happen help hold idea keep know later leave lgtm like lol look lot make
mean mind moment morning never next nice perfect proceed question ready redo retry right run said
say see seem sense ship sound start stop stuff take tell thing think try understand undo wait want
way well work wow wrong
"""

# Words that are common in any programming task. Some, such as `today`, were added for misses in
# the project's own recall benchmark.
_WORK = """
add after app around ask big break bring broken bug build call case change clean code create
current different down end error example fail feature few file find first follow full function
handle implement instead issue last less line list little long made many method missing move name
need new old one open part place point problem project put read remove second set show simple small
step support test three time today tomorrow tonight turn two update use value write yesterday
"""

EMPTY_WORDS = frozenset(_EMPTY.split())


@cache
def talk_terms() -> frozenset[str]:
    return frozenset(map(stem, _TALK.split()))


@cache
def everyday_terms() -> frozenset[str]:
    """Terms that are taken to be common until a brain is large enough to show otherwise."""
    return talk_terms() | frozenset(map(stem, _WORK.split()))


@lru_cache(maxsize=1 << 17)
def content(word: str) -> tuple[tuple[str, str], ...]:
    """Each piece of a word that is not a stop word, with its stem.

    Empty words go before stemming, which would confuse "evening" with "even".
    """
    return tuple((piece, stem(piece)) for piece in pieces(word) if piece not in EMPTY_WORDS)


def keys(text: str) -> list[str]:
    """The distinct terms of `text`. An identifier counts whole, not by its parts."""
    found: list[str] = []
    for word in words(text):
        terms = [term for _, term in content(word)]
        found += terms if is_unspaced(word) else terms[-1:]
    return list(dict.fromkeys(found))
