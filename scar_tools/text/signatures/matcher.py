"""Running many signatures at once over a file's text or a shell command."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scar_tools.text import globs
from scar_tools.text.signatures import regex, structure
from scar_tools.text.signatures.model import BadPattern, Signature
from scar_tools.text.signatures.structure import grammar_for, language_named, may_hold


class SignatureMatch(NamedTuple):
    line: int
    end_line: int
    name: str
    code: str  # the text that matched


class Matcher:
    """Named signatures, compiled on first use.

    Those that could not run collect in `broken`, and the files too large to parse in `unparsed`.
    """

    def __init__(self, signatures: Mapping[str, Signature]) -> None:
        self.broken: set[str] = set()
        self.unparsed: set[str] = set()
        self._signatures = signatures
        self._sets: dict[str, regex.RegexSet] = {}
        self._names: dict[str, dict[str, list[str]]] = {"regex": {}, "ast": {}, "command": {}}
        for name, signature in signatures.items():
            try:
                if signature.kind == "ast":
                    language_named(signature.language)
                self._names[signature.kind].setdefault(signature.pattern, []).append(name)
            except (BadPattern, KeyError):
                self.broken.add(name)
        # One signature stands for all that apply to the same files.
        self._by_file_filter = {
            (sig.kind, sig.language, sig.paths): name
            for name, sig in signatures.items()
            if sig.kind != "command" and name not in self.broken
        }

    def reads(self, path: str) -> bool:
        """Whether any signature applies to this file."""
        return any(self._applies(name, path) for name in self._by_file_filter.values())

    def checks_on(self, path: str) -> set[str]:
        """One signature for each group of them that applies to this file."""
        return {name for name in self._by_file_filter.values() if self._applies(name, path)}

    def in_text(self, path: str, text: str) -> list[SignatureMatch]:
        """Return the matches in order, one for each signature and first line."""
        text = text.replace("\r\n", "\n")
        found = {*self.by_regex(path, text), *self.by_structure(path, text)}
        return sorted({(match.line, match.name): match for match in sorted(found)}.values())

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
            if names := [
                name for name in self._names["regex"][pattern] if self._covers(name, path)
            ]:
                for first, last, code in regex.line_spans(compiled, data):
                    yield from (SignatureMatch(first, last, name, code) for name in names)

    def by_structure(self, path: str, text: str, own: str = "") -> Iterator[SignatureMatch]:
        """`own` is the language of the text, if the path does not tell it."""
        trees: dict[str, Any] = {}
        for pattern, names in self._names["ast"].items():
            words = structure.literals(pattern)
            if not all(word in text for word in words):
                continue
            for name in names:
                signature = self._signatures[name]
                grammar = self._covers(name, path) and grammar_for(path, signature, own)
                if not grammar or name in self.broken:
                    continue
                if grammar not in trees:
                    if structure.is_too_large(text):
                        self.unparsed.add(path)
                        return
                    trees.clear()  # the limit allows for one tree at a time
                    trees[grammar] = structure.parse(text, grammar)
                try:
                    for first, last, code in structure.line_spans(trees[grammar], pattern, grammar):
                        yield SignatureMatch(first, last, name, code)
                except BadPattern:
                    self.broken.add(name)

    def _applies(self, name: str, path: str) -> bool:
        signature = self._signatures[name]
        return self._covers(name, path) and (
            signature.kind != "ast"
            or bool(grammar_for(path, signature))
            or may_hold(path, language_named(signature.language))
        )

    def _covers(self, name: str, path: str) -> bool:
        paths = self._signatures[name].paths
        return not paths or globs.matches(path, paths)

    def _set(self, kind: str) -> regex.RegexSet:
        if kind not in self._sets:
            names = self._names[kind]
            self._sets[kind] = regex.RegexSet(list(names))
            self.broken.update(name for text in self._sets[kind].broken for name in names[text])
        return self._sets[kind]
