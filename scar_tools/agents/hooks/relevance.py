"""Which results are worth an interruption. Whoever searches wants near misses; nobody else does."""

from scar_tools.recall.answer import Result
from scar_tools.recall.vocabulary import content, everyday_terms, keys
from scar_tools.text.words import stem, words

# What people say to an agent all day. A large brain has a lesson near any two of these.
_ROUTINE = """
amend background branch bump changelog ci comment commit debug dev diff doc draft git lint log main
master merge option origin output pass plan pr pull push readme rebase release remote rename repo
request result revert review server status summary summarize task today todo version
"""
_BEHIND = 0.6  # the share of the best relevance under which a result is an also-ran
_CLEAR = 1.5  # floors of keyword score at which a match with an error speaks for itself


def for_prompt(prompt: str, results: list[Result]) -> list[Result]:
    """A terse or routine prompt gets only the lessons whose author named it."""
    subject = set(keys(prompt))
    if prompt.isascii() and len(prompt.split()) < 3:
        return [result for result in results if _named(result)]
    if not _telling(subject):
        results = [r for r in results if _named(r) or subject <= _terms(r.card.title)]
    return _front_runners(results)


def for_error(results: list[Result], floor: float) -> list[Result]:
    """An error's stock words turn up in any long lesson, so a weak match must show in its card."""

    def fits(result: Result) -> bool:
        if _named(result) or result.features["keyword"] >= _CLEAR * floor:
            return True
        shown = _terms(" ".join((result.card.title, result.card.action, result.card.mechanism)))
        matched = _terms(" ".join(word for word in result.matched if len(word.encode()) > 3))
        return bool(_telling(matched) & shown)

    return _front_runners(list(filter(fits, results)))


def _front_runners(results: list[Result]) -> list[Result]:
    least = _BEHIND * max((result.features["relevance"] for result in results), default=0)
    return [result for result in results if _named(result) or result.features["relevance"] >= least]


def _named(result: Result) -> bool:
    return bool(result.features["trigger"] or result.features["name"])


def _terms(text: str) -> set[str]:
    return {term for word in words(text) for _, term in content(word)}


def _telling(terms: set[str]) -> set[str]:
    return terms - everyday_terms() - set(map(stem, _ROUTINE.split()))
