"""The checks that a file must pass before it is written to the brain."""

from collections import Counter

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.access.quotes import is_private_record
from scar_tools.brain.access.scope import Audience
from scar_tools.brain.brain import Brain
from scar_tools.brain.evidence.score import ceiling
from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import Verbatim, edited
from scar_tools.brain.formats.fields import Fields, as_finding, written_like
from scar_tools.brain.formats.lesson import read_lesson
from scar_tools.brain.formats.outcome import read_outcome
from scar_tools.brain.formats.paths import LOCAL, MAX_FILE_BYTES
from scar_tools.brain.formats.record import read_record
from scar_tools.brain.formats.sighting import read_sighting
from scar_tools.brain.reader import lesson_facts
from scar_tools.brain.references import reference_problems, where_to_change
from scar_tools.errors import Malformed, Refusal
from scar_tools.findings import ERROR, WARNING, Finding, errors
from scar_tools.text.decode import unix_lines
from scar_tools.text.ids import scope_name


class Rejected(Refusal):
    """Nothing was written, for these reasons."""

    def __init__(self, findings: list[Finding]) -> None:
        lines = "".join(f"\n  line {f.line}: {f.message} [{f.code}]" for f in findings)
        super().__init__(f"nothing was written:{lines}")
        self.findings = findings


def refuse_included(brain: Brain, path: str) -> None:
    if name := brain.layout.included(path):
        problem = f"this lesson is a copy from the included brain `{name}`"
        fix = "" if Audience(brain).restricted else where_to_change(brain.settings, name)
        raise Refusal(problem, fix)


class Validator:
    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self._leak_check: LeakCheck | None = None

    @property
    def leaks(self) -> LeakCheck:
        self._leak_check = self._leak_check or LeakCheck(self.brain)
        return self._leak_check

    def note_written(self, path: str) -> None:
        """Check later writes against a new record's terms and text too."""
        if self._leak_check and self.layer(path) == "records":
            self._leak_check.add_record(path)

    def layer(self, path: str) -> str:
        """One of records, lessons, rules, inbox and outcomes."""
        top = LOCAL if path.startswith(f"{LOCAL}/") else self.brain.layout.brain
        parts = path.removeprefix(f"{top}/").split("/")
        known = parts[0] in ("records", "lessons", "rules", "inbox", "outcomes")
        if not (path.startswith(f"{top}/") and known and all(p.strip(".") for p in parts)):
            raise Refusal(f"{path} is not a place in the brain")
        return parts[0]

    def admit(
        self, path: str, text: str, before: tuple[str, str] | None = None, replaces: str = ""
    ) -> tuple[str, list[Finding]]:
        """The text to write, and warnings. Raises for errors that (path, text) `before` lacked."""
        findings = self._problems(path, text, replaces)
        if new := _new(errors(findings), self._problems(*before) if before else []):
            raise Rejected(new)
        findings = [finding for finding in findings if finding.severity == WARNING]
        if self.layer(path) in ("lessons", "rules"):
            text = self._capped(path, text, findings)
            if before and _scope(before[1]):
                self._keep_scope(before[1], text)
        return text, findings

    def refuse_leaks(self, path: str, text: str, before: tuple[str, str] | None = None) -> None:
        found = self._leaks(path, text)
        if found and (new := _new(found, self._leaks(*before) if before else [])):
            raise Rejected(self.leaks.masked(new))

    def _problems(self, path: str, text: str, replaces: str = "") -> list[Finding]:
        data, layer = text.encode("utf-8", "replace"), self.layer(path)
        try:
            if len(data) > MAX_FILE_BYTES:
                raise Malformed("too-large", 1, "is over 1 MiB", "shorten it, or split it")
            if layer == "outcomes":
                return read_outcome(path, data)[1]
            if layer == "inbox":
                return read_sighting(path, data)[1]
            if layer == "records":
                record, _, findings = read_record(path, data)
                if record.private_terms and not is_private_record(self.brain, path):
                    problem = "this repository is public"
                    fix = "list the record's `private_terms` with `scar deny`, and remove the key"
                    findings.append(Finding(path, 1, "leak.private-terms", ERROR, problem, fix))
                return findings
            read = read_lesson(path, data, layer == "rules", self.brain.settings.categories)
        except Malformed as error:
            return [as_finding(path, error)]
        return [*read.findings, *reference_problems(self.brain, lesson_facts(read), replaces)]

    def _keep_scope(self, before: str, text: str) -> None:
        if _scope(text) != _scope(before) and Audience(self.brain).restricted:
            raise Refusal(
                "another `scope`, or none, could show this lesson to other clients",
                "change it in the brain's own repository",
            )

    def _capped(self, path: str, text: str, findings: list[Finding]) -> str:
        field = frontmatter.parse(unix_lines(text)).fields.get("confidence")
        if field is None:
            return text
        facts = lesson_facts(
            read_lesson(path, text.encode(), False, self.brain.settings.categories)
        )
        top = ceiling(self.brain.history.basis(facts), self.brain.settings.evidence)
        if facts.declared is None or facts.declared <= top:
            return text
        declared = field.native().strip()
        lowered = written_like(declared, top)
        problem = f"confidence lowered from {declared} to {lowered}"
        fix = "`scar show` says why"
        findings.append(Finding(path, field.line, "cap.lowered", WARNING, problem, fix))
        return edited(text, {"confidence": Verbatim(lowered)})

    def _leaks(self, path: str, text: str) -> list[Finding]:
        text = unix_lines(text)
        if path.startswith(f"{LOCAL}/"):
            return []
        if self.layer(path) in ("lessons", "rules") and is_public(text):
            return self.leaks.lesson(path, text)
        if self.brain.settings.public_repository:
            return self.leaks.name(path) + self.leaks.scan(path, text)
        return []


def _scope(text: str) -> str:
    try:
        return scope_name(str(frontmatter.parse(unix_lines(text)).native().get("scope") or ""))
    except Malformed:
        return ""


def is_public(text: str) -> bool:
    try:
        visibility = frontmatter.parse(unix_lines(text)).native().get("visibility")
    except Malformed:
        return False
    return isinstance(visibility, str) and visibility.strip().lower() == "public"


def asks_to_share(text: str) -> bool:
    try:
        return Fields("", frontmatter.parse(unix_lines(text)).fields, [], []).flag("shared")
    except Malformed:
        return False


def _new(findings: list[Finding], before: list[Finding]) -> list[Finding]:
    had = Counter((finding.code, finding.message) for finding in before)
    has = Counter((finding.code, finding.message) for finding in findings)
    return [f for f in findings if has[f.code, f.message] > had[f.code, f.message]]
