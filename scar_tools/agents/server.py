"""The MCP server. The tools are coroutines so that one thread owns the index and the encoder."""

import contextlib
from collections.abc import Iterator
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from scar_tools import __version__
from scar_tools.agents.hooks.events import MAX_PAYLOAD_BYTES
from scar_tools.agents.tools import Tools
from scar_tools.curation.distill.given_checks import rule_parts
from scar_tools.curation.distill.teaching import Incident
from scar_tools.errors import describe
from scar_tools.limits import TooLarge

INSTRUCTIONS = (
    "Scar is this team's failure memory. Before planning a change, call scar_recall with the task, "
    "and say in one line what it returned. Afterwards, call scar_learn for each lesson that you "
    "were shown. When a failure surprised you and you know its cause and fix, call scar_teach, "
    "or scar_record if you see no lesson in it; if the cause is a guess, call scar_hypothesis."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """The SDK hides the text of any other exception."""
    try:
        yield
    except Exception as error:
        raise ToolError(describe(error)) from None


class _LimitedServer(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if len(str(arguments)) > MAX_PAYLOAD_BYTES:
            raise ToolError(str(TooLarge("this call", MAX_PAYLOAD_BYTES)))
        return await super().call_tool(name, arguments, context)


def make_server(tools: Tools) -> MCPServer:
    server = _LimitedServer("scar", version=__version__, instructions=INSTRUCTIONS)

    @server.tool(annotations=_READS, structured_output=False)
    async def scar_context() -> str:
        """The team's rules and strongest lessons. A session may have begun with them."""
        with _explained():
            return tools.context()

    @server.tool(annotations=_READS, structured_output=False)
    async def scar_recall(task: str) -> str:
        """The few lessons from past failures that bear on a task or an error message, or none."""
        with _explained():
            return tools.recall(task)

    @server.tool(annotations=_READS)
    async def scar_evidence(id: str, offset: int = 0) -> dict[str, Any]:
        """Read a lesson: its body, mechanism, action, check, counts and outcomes. A long body
        comes in parts; give `next_offset` as `offset` for the next."""
        with _explained():
            return tools.evidence(id, offset)

    @server.tool(annotations=_ADDS, structured_output=False)
    async def scar_learn(id: str, outcome: str, note: str = "") -> str:
        """Report how a lesson that you were shown turned out. `outcome` is help (it improved the
        work), noise (it did not bear on the task), harm (it misled), healed (it was not needed) or
        dismiss (its check was a false alarm). The note is committed."""
        with _explained():
            return tools.learn(id, outcome, note)

    @server.tool(annotations=_ADDS, structured_output=False)
    async def scar_hypothesis(text: str, id: str = "") -> str:
        """Leave a person an unproven idea of why something fails. `id` is a related lesson."""
        with _explained():
            return tools.note("hypothesis", text, id)

    @server.tool(annotations=_ADDS, structured_output=False)
    async def scar_feedback(id: str, text: str) -> str:
        """Tell a person that a lesson is wrong or incomplete, and how you know."""
        with _explained():
            return tools.note("feedback", text, id)

    @server.tool(annotations=_ADDS, structured_output=False)
    async def scar_record(
        title: str,
        what_happened: str,
        cause: str,
        fix: str,
        trigger: str = "",
        incident: str = "",
        private_terms: tuple[str, ...] = (),
    ) -> str:
        """Privately record a failure that was a surprise, once its cause and fix are known.
        `trigger` is test, user, api, error, deployment, migration or self. `private_terms` are
        names in it, such as a client's, that must never be published."""
        more = {"trigger": trigger, "incident": incident, "private_terms": private_terms}
        with _explained():
            return tools.record(title, (what_happened, cause, fix), more)

    @server.tool(annotations=_ADDS, structured_output=False)
    async def scar_teach(
        title: str,
        mechanism: str,
        action: str,
        triggers: tuple[str, ...],
        what_happened: str = "",
        fix: str = "",
        commit: str = "",
        inbox: str = "",
        pattern: str = "",
        rule: dict[str, Any] | str = "",
        language: str = "",
        paths: tuple[str, ...] = (),
        fires_on: tuple[str, ...] = (),
        passes_on: tuple[str, ...] = (),
        private_terms: tuple[str, ...] = (),
        cite: str = "",
        distinct: bool = False,
    ) -> str:
        """Keep a surprise that you fixed, as a private record and a lesson. `title` is the claim,
        `mechanism` the cause, `action` what to do instead, and `triggers` two or more short tasks
        that should bring it to mind; name no client in them. Give the fix's `commit`, the `inbox`
        key to close, or `what_happened`. For the mistake in code, give an RE2 `pattern`, or an
        ast-grep `rule` (`language` defaults to the commit's), with `fix` as the code to write in
        place of a match. A commit verifies them, and the reply lists where the check still fires.
        If a lesson covers this already, the reply says how to use `cite` or `distinct`."""
        claim = {"title": title, "mechanism": mechanism, "action": action, "triggers": triggers}
        with _explained():
            check: dict[str, Any] = {
                "kind": "ast" if language else "regex",
                "pattern": pattern,
                "paths": paths,
            }
            check |= {"fires_on": fires_on, "passes_on": passes_on, "language": language}
            check |= rule_parts(rule) if rule else {}
            words = fix
            if fix and (rule or (pattern and language)):
                check["fix"], words = fix, ""
            where: dict[str, Any] = {"signature": check} if pattern or rule else {"paths": paths}
            incident = Incident(commit, None, what_happened, words, private_terms=private_terms)
            return tools.teach(claim | where, incident, inbox, cite, distinct)

    return server
