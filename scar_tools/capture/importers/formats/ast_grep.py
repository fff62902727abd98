"""An ast-grep project: a lesson for each rule, with its test cases as examples."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from scar_tools.brain.formats.model import Lesson
from scar_tools.capture.importers.entry import Entry, Found, Skip, unique
from scar_tools.capture.importers.formats.ast_grep_utilities import Utilities, scope_of
from scar_tools.capture.importers.markdown.prose import shorten, title_from, unslug
from scar_tools.capture.importers.rows import items, words
from scar_tools.capture.importers.source_files import File, walk
from scar_tools.capture.importers.yaml_documents import read_documents
from scar_tools.errors import ScarError
from scar_tools.privacy.credentials import redact
from scar_tools.text.advice import advises, sentences
from scar_tools.text.decode import encodable
from scar_tools.text.signatures import rule_language
from scar_tools.text.signatures.model import BadPattern, Signature, texts_in
from scar_tools.text.signatures.proof import FIX, prove, tester
from scar_tools.text.signatures.structure import language_named
from scar_tools.text.wording import plural, squeezed

NAME = "ast-grep"  # the format's, and the tag of its lessons
_CONFIG = "sgconfig.yml"
_LONGEST_SUMMARY = 600
Document = dict[str, Any]


class RuleProject:
    """The project whose `sgconfig.yml` is `config`. `files` are those that have been read."""

    def __init__(self, config: str, not_secret: tuple[str, ...]) -> None:
        self.files = {os.path.realpath(config)}
        self._config = config
        self._not_secret = not_secret
        self._skips: list[tuple[File, Found]] = []

    def read(self) -> list[tuple[File, Found]]:
        """Each rule's entry, with its file. Raises ScarError if the project cannot be read."""
        try:
            config = next(iter(read_documents(self._config)), {})
        except ScarError as error:
            raise ScarError(f"{_CONFIG} {error}") from None
        tests = [one for one in config.get("testConfigs") or () if isinstance(one, dict)]
        shared = {words(d.get("id")): d for _, d in self._documents(items(config.get("utilDirs")))}
        cases = defaultdict(list)
        for _, case in self._documents([words(one.get("testDir")) for one in tests]):
            cases[words(case.get("id"))].append(case)  # a snapshot has no `valid` or `invalid`
        found: list[tuple[File, Found]] = []
        for file, rule in self._documents(items(config.get("ruleDirs"))):
            name = words(rule.get("id")) or os.path.splitext(os.path.basename(file.path))[0]
            try:
                found.append((file, self._entry(name, rule, shared, cases[name])))
            except (ScarError, BadPattern) as error:
                found.append((file, Skip(name, str(error))))
            except (AttributeError, TypeError, RecursionError):
                found.append((file, Skip(name, "is not a rule that ast-grep would read")))
        return found + self._skips

    def _documents(self, folders: list[str]) -> Iterator[tuple[File, Document]]:
        top = os.path.realpath(os.path.dirname(self._config))
        for folder in filter(None, folders):
            for found in sorted(walk(os.path.join(top, folder))):
                path = os.path.relpath(found.location, top).replace(os.sep, "/")
                file = File(encodable(path), found.location)
                if found.problem:
                    self._skips.append((file, Skip("", found.problem)))
                elif file.suffix in (".yml", ".yaml"):
                    self.files.add(file.location)
                    try:
                        if "__snapshots__" not in path:
                            yield from ((file, one) for one in read_documents(file.location))
                    except ScarError as error:
                        self._skips.append((file, Skip("", str(error))))

    def _entry(
        self, name: str, rule: Document, shared: Mapping[str, Document], cases: list[Document]
    ) -> Entry:
        signature, remarks = _signature(rule, shared)
        bad, good = (
            [redact(code, self._not_secret) for case in cases for code in items(case.get(key))]
            for key in ("invalid", "valid")
        )
        signature, more = _with_examples(signature, bad, good)
        message, note = squeezed(words(rule.get("message"))), words(rule.get("note"))
        title = title_from(message) or unslug(name)
        advice = [one for one in sentences(f"{message}\n\n{note}"[:4000]) if advises(one)]
        lesson = Lesson(
            id=name,
            path="",
            title=title,
            action=shorten(squeezed(" ".join(advice[:2])), _LONGEST_SUMMARY),
            summary="" if advice else shorten(message, _LONGEST_SUMMARY),
            triggers=unique([unslug(name).lower(), title]),
            signature=signature,
            tags=(NAME,),
            status="retired" if rule.get("severity") == "off" else "active",
            origin="imported",
            body="\n\n".join(filter(None, [message, note, words(rule.get("url"))])),
        )
        return Entry(name, lesson, remarks=(*remarks, *more))


def config_in(target: str) -> str:
    """The `sgconfig.yml` that `target` is or holds; empty if there is none."""
    path = target if os.path.basename(target) == _CONFIG else os.path.join(target, _CONFIG)
    return path if os.path.isfile(path) else ""


def _signature(document: Document, shared: Mapping[str, Document]) -> tuple[Signature, list[str]]:
    language = language_named(words(document.get("language")))
    utilities, scope = Utilities(shared), scope_of(document)
    given = {key: document.get(key) for key in rule_language.KEYS if key != "utils"}
    rewriters = [
        utilities.resolved(own | {"utils": None}, scope_of(own, scope))
        for own in given.pop("rewriters") or ()
    ]
    given = utilities.resolved(given, scope)
    keys, problems = rule_language.read(
        given | {"rewriters": rewriters or None, "utils": utilities.found or None}
    )
    if not keys.get("rule"):
        raise ScarError("has no `rule`")
    ignored = [problem for _, problem in problems if "is not a key" in problem]
    if wrong := [problem for _, problem in problems if problem not in ignored]:
        raise ScarError(wrong[0])
    remarks = [f"left out, as ast-grep ignores it: {problem}" for problem in ignored]
    remarks += ["it uses a utility that is not defined, and so never matches"] * bool(
        utilities.undefined
    )
    code = " ".join(texts_in([rule.get("pattern") for _, rule in rule_language.all_parts(keys)]))
    for name in list(keys.get("constraints", ())):
        if not re.search(rf"(?<!\$)\$\$?{re.escape(name)}\b", code):
            del keys["constraints"][name]
            remarks.append("left out, as ast-grep ignores it: a constraint on a $$$ list")
    paths = [*_globs(document.get("files")), *(f"!{g}" for g in _globs(document.get("ignores")))]
    return Signature("ast", "", language, tuple(paths), **keys), remarks


def _globs(given: Any) -> Iterator[str]:
    """ast-grep's globs as Scar's. Its own start at the top, and their `*` spans folders."""
    for item in given if isinstance(given, list) else filter(None, [given]):
        glob = words(item.get("glob") if isinstance(item, dict) else item).removeprefix("./")
        if isinstance(item, dict) and words(item.get("caseInsensitive")).lower() == "true":
            glob = re.sub(r"(?i)\[.*?\]|[a-z]", _either_case, glob)
        glob = re.sub(r"(^|/)(?:\*\*/)?\*(?=[^*])", r"\1**/*", glob)
        yield glob if "/" in glob.rstrip("/") else f"/{glob}"


def _either_case(match: re.Match[str]) -> str:
    text = match[0].strip("[]")
    return f"[{text.lower()}{text.upper().removeprefix('!')}]"


def _with_examples(
    signature: Signature, bad: list[str], good: list[str]
) -> tuple[Signature, list[str]]:
    """The check with the cases that it passes, and without a rewrite that fails on them."""
    fires, remarks = tester(signature), []
    bad, good = ([code for code in dict.fromkeys(codes) if code.strip()] for codes in (bad, good))
    fires_on, passes_on = tuple(filter(fires, bad)), tuple(c for c in good if not fires(c))
    if failed := len(bad) + len(good) - len(fires_on) - len(passes_on):
        remarks.append(f"left out {plural(failed, 'test case')} that the rule fails")
    signature = signature._replace(fires_on=fires_on, passes_on=passes_on)
    if signature.fix is None:
        return signature, remarks
    if faults := [problem for code, problem in prove(signature).problems if code == FIX]:
        remarks.append(f"its `fix` was left out: {faults[0]}")
        return signature._replace(fix=None, rewriters=None), remarks
    unproven = "its `fix` is not used until `scar edit --fires-on` gives it an example"
    return signature, remarks + [unproven] * (not fires_on)
