"""Running the signatures that a change gives to lessons. A rule's is backtested instead."""

from collections.abc import Iterator

from scar_tools.brain.verification import is_verified
from scar_tools.checks.review.compare import Pair
from scar_tools.checks.review.model import FileLine, NewSignature
from scar_tools.checks.review.redaction import Redactor
from scar_tools.checks.scan.hits import ALL_OVER, TOO_BROAD
from scar_tools.checks.scan.scanner import Scan
from scar_tools.checks.scan.whole_files import scan_commit
from scar_tools.findings import WARNING, Finding
from scar_tools.git.repository import Git


def has_new_signature(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if not (new and new.signature) or new.is_rule or new.signature.kind == "command":
        return False
    return not (old and old.signature) or old.signature[:4] != new.signature[:4]


def run_signatures(scan: Scan, code: Git, redactor: Redactor) -> dict[str, NewSignature]:
    """For each signature of the scan, by id: whether it is verified, and its hits at HEAD."""
    head = code.commit("HEAD") if scan.signatures else ""
    places: dict[str, list[FileLine]] = {name: [] for name in scan.signatures}
    for hit in scan_commit(scan, code, head) if head else ():
        if not hit.waived:
            places[hit.lesson].append(FileLine(redactor.name(hit.path), hit.line))
    return {
        name: NewSignature(redactor.name(name), is_verified(scan.brain, name), tuple(hits))
        for name, hits in places.items()
    }


def broad_callouts(scan: Scan, results: dict[str, NewSignature]) -> Iterator[Finding]:
    for name, result in results.items():
        if len(result.hits) > ALL_OVER:
            facts, problem = scan.brain.lessons[name], f"the check of `{name}` {TOO_BROAD}"
            line = facts.line("signature")
            yield Finding(facts.path, line, "review.signature-broad", WARNING, problem)
