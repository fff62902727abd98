"""Filtering results for a hook. Nobody asked for them, so they must match more closely."""

from scar_tools.recall.answer import Result
from scar_tools.recall.vocabulary import content, everyday_terms, keys
from scar_tools.text.words import stem, words

# Words of routine prompts. In a large brain, any two of them match some lesson.
_ROUTINE = """
amend background branch bump changelog ci comment commit debug dev diff doc draft git lint log main
master merge option origin output pass plan pr pull push readme rebase release remote rename repo
request result revert review server status summary summarize task today todo version
"""
_MIN_SHARE = 0.6  # of the best relevance; a result with less is dropped
_STRONG_MATCH = 1.5  # times `recall.floor`; an error with this keyword score needs no more


def for_prompt(prompt: str, results: list[Result]) -> list[Result]:
    """The results to give. A short or routine prompt must match a trigger, a name or a title."""
    subject = set(keys(prompt))
    if prompt.isascii() and len(prompt.split()) < 3:
        return [result for result in results if _matches_trigger_or_name(result)]
    if not _specific(subject):
        results = [
            r for r in results if _matches_trigger_or_name(r) or subject <= _terms(r.card.title)
        ]
    return _near_best(results)


def for_error(results: list[Result], floor: float) -> list[Result]:
    """The results to give. A weak match must share a specific word with the lesson's summary."""

    def fits(result: Result) -> bool:
        if _matches_trigger_or_name(result) or result.features["keyword"] >= _STRONG_MATCH * floor:
            return True
        shown = _terms(" ".join((result.card.title, result.card.action, result.card.mechanism)))
        matched = _terms(" ".join(word for word in result.matched if len(word.encode()) > 3))
        return bool(_specific(matched) & shown)

    return _near_best(list(filter(fits, results)))


def _near_best(results: list[Result]) -> list[Result]:
    least = _MIN_SHARE * max((result.features["relevance"] for result in results), default=0)
    return [
        result
        for result in results
        if _matches_trigger_or_name(result) or result.features["relevance"] >= least
    ]


def _matches_trigger_or_name(result: Result) -> bool:
    return bool(result.features["trigger"] or result.features["name"])


def _terms(text: str) -> set[str]:
    return {term for word in words(text) for _, term in content(word)}


def _specific(terms: set[str]) -> set[str]:
    return terms - everyday_terms() - set(map(stem, _ROUTINE.split()))
