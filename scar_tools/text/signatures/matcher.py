"""Running many signatures at once over a file's text or a shell command."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from scar_tools.text import globs
from scar_tools.text.signatures import needs, regex, structure
from scar_tools.text.signatures.model import BadPattern, Edit, Signature
from scar_tools.text.signatures.structure import grammar_for, language_named, may_hold

_PATHS_KEPT = 20_000  # a backtest meets each file many times

if TYPE_CHECKING:
    from scar_tools.text.signatures.outline import Outline

_SMALL = 2000  # characters: a smaller file is parsed whole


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
        self._is_under = lru_cache(_PATHS_KEPT)(globs.matches)
        self._sets: dict[str, regex.RegexSet] = {}
        self._names: dict[str, dict[str, list[str]]] = {"regex": {}, "command": {}}
        self._needs = dict(known or {})
        self._within: dict[str, needs.Need] = {}  # empty for a rule that needs the whole file
        self._configs: dict[tuple[str, str], dict[str, Any]] = {}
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
        holds = cache(partial(needs.holds, text))
        for grammar, names in self._by_grammar(path, own).items():
            names = [name for name in names if needs.is_met(self._need(name), holds)]
            if names and structure.is_too_large(text):
                self.unparsed.add(path)
            elif names:
                yield from self._in_tree(names, text, grammar)

    def _in_tree(self, names: list[str], text: str, grammar: str) -> Iterator[SignatureMatch]:
        from scar_tools.text.signatures import queries
        from scar_tools.text.signatures.rewrite import Replacement

        part = self._outline(names, text) if grammar == "python" and len(text) > _SMALL else None
        tree = structure.parse(part.text if part else text, grammar)
        for name in names:
            if (name, grammar) not in self._configs:
                keys = self._signatures[name].rule_keys
                self._configs[name, grammar] = queries.config(keys, grammar)
        configs = {name: self._configs[name, grammar] for name in names}
        names = queries.may_match(tree, configs, or_errors=bool(part))
        if part and names and tree.find(kind="ERROR"):
            part, names, tree = None, [*configs], structure.parse(text, grammar)
        text = part.text if part else text
        for name in names:
            signature = self._signatures[name]
            try:
                nodes = queries.find(tree, configs[name])
            except BadPattern:
                # A rule for TypeScript may name a kind of node that only one of its grammars has.
                if grammar == language_named(signature.language):
                    self.broken.add(name)
                continue
            keys = signature.rule_keys | {"fix": signature.fix}
            rewritten = nodes if signature.fix is not None else ()
            edits = (Replacement(node, keys, grammar, text).edit() for node in rewritten)
            if part:
                edits = (Edit(part.offset(a), part.offset(b), new) for a, b, new in edits)
            yield from self._found(name, structure.line_spans(nodes), edits)

    def _outline(self, names: list[str], text: str) -> "Outline | None":
        from scar_tools.text.signatures.outline import is_enough_for, outline

        for name in names:
            if name not in self._within:
                signature = self._signatures[name]
                is_enough = is_enough_for(signature)
                self._within[name] = needs.need_of(signature, within=True) if is_enough else ""
            if not self._within[name]:
                return None
        within = [self._within[name] for name in names]
        words = [(word, need) for need in within for word in needs.key_words(need)]

        def is_wanted(code: str) -> bool:
            likely = [need for word, need in words if word in code]
            return any(needs.is_met(need, partial(needs.holds, code)) for need in likely)

        return outline(text, is_wanted)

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
        return not paths or self._is_under(path, tuple(paths))

    def _set(self, kind: str) -> regex.RegexSet:
        if kind not in self._sets:
            names = self._names[kind]
            self._sets[kind] = regex.RegexSet(list(names))
            self.broken.update(name for text in self._sets[kind].broken for name in names[text])
        return self._sets[kind]
