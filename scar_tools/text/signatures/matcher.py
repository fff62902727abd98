"""Running many signatures at once over a file's text or a shell command."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from scar_tools.text import globs
from scar_tools.text.signatures import needs, regex, structure
from scar_tools.text.signatures.model import BadPattern, Edit, Signature
from scar_tools.text.signatures.structure import grammar_for, language_named, may_hold

if TYPE_CHECKING:
    from scar_tools.text.signatures.tree_search import Query


@lru_cache(20_000)  # a backtest meets each file many times
def _is_under(path: str, paths: tuple[str, ...]) -> bool:
    return globs.matches(path, paths)


class SignatureMatch(NamedTuple):
    line: int
    end_line: int
    name: str
    code: str  # the text that matched
    edit: Edit | None = None  # its rewrite, placed in the text that was searched


class Matcher:
    """Named signatures, compiled on first use.

    Those that could not run collect in `broken`, and the files too large to parse in `unparsed`.
    `known` has the `need_of` any of them, to save working it out.
    """

    def __init__(
        self, signatures: Mapping[str, Signature], known: Mapping[str, needs.Need] | None = None
    ) -> None:
        self.bad_fixes: dict[str, str] = {}  # by name, why a rewrite could not be made
        self.broken: set[str] = set()
        self.unparsed: set[str] = set()
        self._signatures = signatures
        self._sets: dict[str, regex.RegexSet] = {}
        self._names: dict[str, dict[str, list[str]]] = {"regex": {}, "command": {}}
        self._needs = dict(known or {})
        self._sieves: dict[tuple[str, ...], needs.Sieve] = {}
        self._queries: dict[tuple[str, str], Query] = {}
        self._groups: dict[Any, list[str]] = {}  # those that apply to the same files
        for name, signature in signatures.items():
            try:
                if signature.kind == "ast":
                    language_named(signature.language)
                else:
                    self._names[signature.kind].setdefault(signature.pattern, []).append(name)
            except (BadPattern, KeyError):
                self.broken.add(name)
            if signature.kind != "command" and name not in self.broken:
                group = signature.kind, signature.language, signature.paths
                self._groups.setdefault(group, []).append(name)

    def reads(self, path: str) -> bool:
        """Whether any signature applies to this file."""
        return any(self._applies(names[0], path) for names in self._groups.values())

    def checks_on(self, path: str) -> set[str]:
        """One signature for each group of them that applies to this file."""
        return {names[0] for names in self._groups.values() if self._applies(names[0], path)}

    def in_command(self, command: str) -> tuple[list[str], list[str]]:
        """Return the names of the signatures that fire on a command, and its comments."""
        if not self._names["command"]:
            return [], []
        from scar_tools.text.signatures.commands import unwrap

        views = unwrap(command)
        everything = regex.encode("\n".join(views.everything()))
        names = []
        for pattern, compiled in self._set("command").candidates(everything):
            if any(compiled.search(regex.encode(line)) for line in views.seen_by(pattern)):
                names += self._names["command"][pattern]
        return sorted(names), views.comments

    def by_regex(self, path: str, text: str) -> Iterator[SignatureMatch]:
        if not self._names["regex"]:
            return
        data = regex.encode(text)
        for pattern, compiled in self._set("regex").candidates(data):
            names = [name for name in self._names["regex"][pattern] if self._covers(name, path)]
            spans = list(regex.line_spans(compiled, data)) if names else []
            for name in names if spans else ():
                edits: Iterable[Edit] = ()
                if (template := self._signatures[name].template) is not None:
                    edits = regex.edits(regex.compile_regex(pattern, groups=True), data, template)
                yield from self._found(name, spans, edits)

    def by_structure(self, path: str, text: str, own: str = "") -> Iterator[SignatureMatch]:
        """`own` is the language of the text, if the path does not tell it."""
        for grammar, names in self._by_grammar(path, own).items():
            if (key := (*names,)) not in self._sieves:
                self._sieves[key] = needs.Sieve(map(self._need, names))
            found = (sieve := self._sieves[key]).found(text)
            names = [name for name in names if needs.is_met(self._need(name), found)]
            if names and structure.is_too_large(text):
                self.unparsed.add(path)
            elif names:
                yield from self._in_tree(names, text, grammar, sieve)

    def _in_tree(
        self, names: list[str], text: str, grammar: str, sieve: needs.Sieve
    ) -> Iterator[SignatureMatch]:
        from scar_tools.text.signatures.tree_search import prepared, search

        for name in names:
            if (name, grammar) not in self._queries:
                self._queries[name, grammar] = prepared(self._signatures[name], grammar, sieve)
        given = {name: self._queries[name, grammar] for name in names}
        for name, spans, edits in search(text, grammar, given, sieve):
            if spans is not None:
                yield from self._found(name, spans, edits)
            # A rule for TypeScript may name a kind of node that only one of its grammars has.
            elif grammar == language_named(self._signatures[name].language):
                self.broken.add(name)

    def _found(
        self, name: str, spans: list[tuple[int, int, str]], edits: Iterable[Edit]
    ) -> Iterator[SignatureMatch]:
        try:
            edits = list(edits)
        except BadPattern as error:
            self.bad_fixes[name], edits = str(error), []
        for (first, last, code), edit in zip_longest(spans, edits):
            yield SignatureMatch(first, last, name, code, edit)

    def _by_grammar(self, path: str, own: str) -> dict[str, list[str]]:
        """The `ast` signatures that apply to a file, under the grammar that each reads it with."""
        found: dict[str, list[str]] = {}
        for (kind, _, _), names in self._groups.items():
            first = self._signatures[names[0]]
            grammar = (
                kind == "ast" and self._covers(names[0], path) and grammar_for(path, first, own)
            )
            if grammar:
                found.setdefault(grammar, []).extend(names)
        return found

    def _need(self, name: str) -> needs.Need:
        if name not in self._needs:
            self._needs[name] = needs.need_of(self._signatures[name])
        return self._needs[name]

    def _applies(self, name: str, path: str) -> bool:
        signature = self._signatures[name]
        return self._covers(name, path) and (
            signature.kind != "ast"
            or bool(grammar_for(path, signature))
            or may_hold(path, language_named(signature.language))
        )

    def _covers(self, name: str, path: str) -> bool:
        paths = self._signatures[name].paths
        return not paths or _is_under(path, tuple(paths))

    def _set(self, kind: str) -> regex.RegexSet:
        if kind not in self._sets:
            names = self._names[kind]
            self._sets[kind] = regex.RegexSet(list(names))
            self.broken.update(name for text in self._sets[kind].broken for name in names[text])
        return self._sets[kind]
