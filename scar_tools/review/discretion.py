"""Making a report fit for a public log: no denylist term, and nothing of a record."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from scar_tools.brain.audience import withheld
from scar_tools.brain.brain import Brain
from scar_tools.brain.leaks import LeakCheck
from scar_tools.brain.trees import Malformed
from scar_tools.findings import Finding
from scar_tools.privacy.denylist import Term
from scar_tools.review.model import Backtest, Place
from scar_tools.text.decode import Undecodable, decode

WITHHELD = "[withheld: it repeats a record]"
# How many words in a row may not come from a record. Public text has the leak gate's own limit.
_PUBLIC_RUN = 20
_PRIVATE_RUN = 8
_SHORTEST_QUOTE = 4


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Discretion:
    """Filters for users' text. `brains` has the head first; the records of all of them count."""

    def __init__(self, brains: Sequence[Brain], terms: Iterable[Term] = ()) -> None:
        self.brains = brains
        self.leaks = LeakCheck(brains[0], extra_terms=terms)
        self._paths: dict[str, str] = {}

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The lessons that may not be named in the repository that Scar is run from."""
        return frozenset().union(*map(withheld, self.brains))

    def name(self, path: str) -> str:
        """A path or an id."""
        if path not in self._paths:
            self._paths[path] = self.leaks.scanner.mask_path(path)
        return self._paths[path]

    def prose(self, text: str, *, public: bool = False) -> str:
        """One line of free text."""
        return WITHHELD if self._quotes(text, public) else self.leaks.mask(" ".join(text.split()))

    def backtest(self, result: Backtest) -> Backtest:
        def places(found: Iterable[Place]) -> tuple[Place, ...]:
            return tuple(Place(self.name(path), line) for path, line in found)

        stopped = tuple(
            row._replace(subject=self.prose(row.subject), places=places(row.places))
            for row in result.stopped
        )
        return result._replace(stopped=stopped, hits=places(result.hits))

    def findings(self, findings: Iterable[Finding]) -> list[Finding]:
        return self.leaks.masked(map(self._finding, findings))

    def _finding(self, finding: Finding) -> Finding:
        if folder := self._private_folder(finding.path):
            message = "this is in a private file; run `scar check` in the brain to see it"
            return finding._replace(path=folder, line=1, message=message)
        message = re.sub("`([^`]*)`", self._without_record_id, finding.message)
        if finding.code == "review.new-waiver":
            start, _, reason = message.partition(": ")
            message = f"{start}: {self.prose(reason)}"
        elif self._quotes(message, public=finding.code.startswith("scan.")):
            message = WITHHELD
        return finding._replace(message=message)

    def _private_folder(self, path: str) -> str:
        """A record's name is made from its title, and a fault's message may quote its text."""
        head = self.brains[0]
        top = head.layout.brain
        for folder in (f"{top}/records", f"{top}/inbox"):
            if path.startswith(f"{folder}/"):
                return folder
        if head.project.away and path.startswith(f"{top}/") and path != head.layout.denylist:
            known = [b.lesson_files[path] for b in self.brains if path in b.lesson_files]
            if not known or any(not facts.readable or facts.id in self.hidden for facts in known):
                return top
        return ""

    def _without_record_id(self, quoted: re.Match[str]) -> str:
        name = quoted[1]
        is_record = any(name in brain.records for brain in self.brains)
        secret = name in self.hidden or (is_record and not self.brains[0].resolve(name))
        return "`[withheld]`" if secret else quoted[0]

    def _quotes(self, text: str, public: bool) -> bool:
        words = _words(text)
        run = _PUBLIC_RUN if public else max(_SHORTEST_QUOTE, min(_PRIVATE_RUN, len(words)))
        runs = (" ".join(words[at : at + run]) for at in range(len(words) - run + 1))
        return any(f" {words} " in self._records for words in runs)

    @cached_property
    def _records(self) -> str:
        """Every record's words, whether or not its file parses."""
        texts = {}
        for brain in self.brains:
            for path, key in brain.layout.records.items():
                try:
                    if key not in texts:
                        texts[key] = " ".join(_words(decode(brain.tree.read(path))))
                except (Malformed, Undecodable):
                    continue
        return f" {' | '.join(texts.values())} "
