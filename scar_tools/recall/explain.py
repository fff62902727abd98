"""Why an answer came out as it did, for a person who is tuning a lesson's words."""

from scar_tools.recall.answer import Answer, Result
from scar_tools.recall.encoder.rerank import KEYWORD_SHARE
from scar_tools.recall.keywords import KeywordScore


def explanation(answer: Answer, floor: float) -> str:
    method = "keywords and the encoder" if answer.encoder else "keywords"
    lines = [f"Ranked by {method}; the keyword floor is {floor:g}."]
    if answer.silence:
        lines.append(f"Silence: {answer.silence}")
    if answer.unknown:
        lines.append(f"In no lesson: {', '.join(answer.unknown)}")
    groups = {
        "Result": answer.results,
        "Cut": answer.cut,
        "Muted": answer.muted,
        "Below the floor": answer.near,
    }
    for heading, results in groups.items():
        for result in results:
            lines += ["", f"{heading}: {result.card.id}", *_parts(result)]
    return "\n".join(lines)


def _parts(result: Result) -> list[str]:
    f = result.features
    parts = " + ".join(f"{name} {f[name]:.3f}" for name in KeywordScore._fields if f[name])
    lines = [
        f"  matched    {', '.join(result.matched) or 'no word'}",
        f"  keyword    {f['keyword']:.3f}" + (f" = {parts}" if parts else ""),
    ]
    if "passage" in f:
        names = ("passage", "change", "subject", "whole_subject", "quoted")
        lines.append(f"  code       {', '.join(f'{name} {f[name]:.3f}' for name in names)}")
    if result.file:
        lines.append(f"  place      {result.file}" + (f":{result.line}" if result.line else ""))
    if result.by_author:
        lines.append(f"  counts for its {'`paths`' if f['paths'] else 'trigger or name'}")
    if f["encoder"]:
        sum_of = f"similarity {f['similarity']:.3f} + {KEYWORD_SHARE} x keyword"
        lines.append(f"  relevance  {f['relevance']:.3f} = {sum_of}")
    boost = " (with a rule's boost)" if result.card.label == "rule" else ""
    product = f"{result.score / result.card.weight:.3f} x weight {f['weight']:g}{boost}"
    return [*lines, f"  score      {result.score:.3f} = {product}"]
