"""Getting a new file's text from a person: through flags, a file, stdin or git's editor."""

import argparse
import contextlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from scar_tools.brain.formats import frontmatter
from scar_tools.brain.formats.editing import edited, render
from scar_tools.brain.formats.fields import as_finding
from scar_tools.brain.private_state import make_state_folder
from scar_tools.brain.project import Project
from scar_tools.brain.writing.validation import Rejected
from scar_tools.brain.writing.writer import Written
from scar_tools.cli.options import add_json, at_terminal, read_input
from scar_tools.cli.output import Output, print_findings
from scar_tools.errors import Malformed, Refusal, ScarError
from scar_tools.files import write_atomically
from scar_tools.git.config import editor_command
from scar_tools.git.repository import Git
from scar_tools.text.ids import random_suffix

T = TypeVar("T")


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--id", default="", help="the id to give it (default: from the title)")
    parser.add_argument("--file", help="read Markdown, with or without frontmatter; - is stdin")
    parser.add_argument("--edit", action="store_true", help="open git's editor before saving")
    add_json(parser)


class NothingGiven(Refusal):
    """No flags, no input and no editor gave any text."""


class Composer:
    """Builds a new file's text. Flags (`given`) override the input; `defaults` fill gaps."""

    def __init__(
        self,
        project: Project,
        prompts: dict[str, str],
        given: dict[str, Any],
        defaults: dict[str, Any],
    ) -> None:
        self.project = project
        self.prompts = prompts
        self.given = {key: value for key, value in given.items() if value}
        self.defaults = defaults

    def write(
        self,
        args: argparse.Namespace,
        body: str | None,
        template: Callable[[str], str],
        save: Callable[[str], T],
    ) -> T:
        """Get the text and `save` it. With no `body`, it comes from stdin or the editor."""
        piped = not args.file and body is None and sys.stdin and not sys.stdin.isatty()
        supplied = read_input(args.file or "-") if args.file or piped else ""
        supplied = without_prompts(supplied, self.prompts)
        parts = [part.rstrip("\n") for part in (supplied, body) if part and part.strip()]
        text = self._complete("\n\n".join(parts).lstrip("\n") + "\n")
        nothing = body is None and not supplied.strip()
        if args.edit or (nothing and (at_terminal() or os.environ.get("GIT_EDITOR"))):
            return through_editor(
                self.project,
                template(text),
                lambda typed: save(without_prompts(typed, self.prompts)),
                unchanged_is_fine="title" in self.given,
            )
        if nothing and not self.given:
            raise NothingGiven(
                "there is nothing to write", "give flags, or Markdown on stdin (see --help)"
            )
        return save(text)

    def _complete(self, text: str) -> str:
        if not text.lstrip().startswith("---"):
            heading, _, rest = text.strip().partition("\n")
            if heading.startswith("# ") and "title" not in self.given:
                return render({"title": heading[2:].strip()} | self.defaults | self.given, rest)
            return render({"title": ""} | self.defaults | self.given, text)
        try:
            present = frontmatter.parse(text).fields
        except Malformed as error:
            raise Rejected([as_finding("", error)]) from None
        missing = {key: value for key, value in self.defaults.items() if key not in present}
        return edited(text, missing | self.given)


def through_editor(
    project: Project, template: str, save: Callable[[str], T], *, unchanged_is_fine: bool
) -> T:
    """Let a person edit `template`, and `save` the result. If that fails, their text is kept."""
    draft = os.path.join(make_state_folder(project.local), f"draft-{random_suffix()}.md")
    write_atomically(draft, template.encode())
    try:
        _edit(project, draft)
        text = read_input(draft)
        if not text.strip() or (text == template and not unchanged_is_fine):
            os.unlink(draft)
            raise NothingGiven("the template was left unchanged or empty, so nothing was written")
        written = save(text)
    except ScarError as error:
        if os.path.exists(draft):
            error.add_note(f"Your text is in {draft}; pass it with --file")
        raise
    os.unlink(draft)
    return written


def with_prompts(text: str, prompts: dict[str, str]) -> str:
    """`text` with a comment and an empty key for each of `prompts` that its frontmatter lacks."""
    document = frontmatter.parse(text)
    lines = [f"# {hint}\n{key}: " for key, hint in prompts.items() if key not in document.fields]
    return "\n".join([document.head[0], *lines, *document.head[1:], "---", document.body])


def without_prompts(text: str, prompts: dict[str, str]) -> str:
    """`text` with each prompt's answer as YAML, and without the prompts that have none."""
    for key, hint in prompts.items():
        wrapped = r"(?:\n(?![ \t]*#|---| ?[\w-]+:\s).+)*"
        if found := re.search(rf"(?m)^# {re.escape(hint)}[ \t]*\n{key}:(.*{wrapped})\n", text):
            text = text[: found.start()] + _answer(key, found[1]) + text[found.end() :]
    return text


def _answer(key: str, typed: str) -> str:
    """Read it as plain words, in which `: ` and ` #` mean nothing, unless it is clearly YAML."""
    if not typed.strip():
        return ""
    if re.match(r"""\s+(['"|>\[]|- )""", typed):
        with contextlib.suppress(Malformed):
            frontmatter.parse(f"---\n{key}:{typed}\n---\n")
            return f"{key}:{typed}\n"
    return render({key: " ".join(typed.split())}, "").removeprefix("---\n").removesuffix("---\n")


def _edit(project: Project, path: str) -> None:
    import shlex
    import shutil
    import subprocess

    editor = editor_command(Git(project.root))
    # As git does: the setting is a shell command, and the file is its last argument.
    shell = shutil.which("sh")
    argv = [shell, "-c", f'{editor} "$@"', editor, path] if shell else [*shlex.split(editor), path]
    if code := subprocess.run(argv, check=False).returncode:
        raise ScarError(f"the editor ({editor}) exited with {code}")


def written_result(written: Written) -> Output:
    """The new file's id and path. Its warnings go to stderr at once."""
    print_findings(written.warnings, sys.stderr)
    return Output({"id": written.id, "path": written.path}, written.path)
