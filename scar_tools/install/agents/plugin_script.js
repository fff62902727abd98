import { execFile } from "node:child_process"

const COMMAND = []

export const Scar = async ({ directory }) => {
  const briefed = new Set()
  const parents = new Map()

  // Scar's reply. If Scar is missing or fails there is none, and the agent goes on.
  const ask = (event, session, fields = {}) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: event === "SessionStart" ? 60000 : 20000 }
      const child = execFile(COMMAND[0], COMMAND.slice(1), options, (_, stdout) => resolve(stdout))
      const agent_id = parents.get(session) && session
      const payload = { hook_event_name: event, session_id: session, agent_id, cwd: directory }
      child.stdin?.on("error", () => {}).end(JSON.stringify({ ...payload, ...fields }))
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
      .catch(() => ({}))

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") parents.set(properties.info.id, properties.info.parentID)
      if (type === "session.compacted") await ask("PreCompact", properties.sessionID)
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      const replies = []
      if (!briefed.has(sessionID) && !parents.get(sessionID)) {
        briefed.add(sessionID)
        const source = parents.has(sessionID) ? "startup" : "resume"
        replies.push(await ask("SessionStart", sessionID, { source }))
      }
      const prompt = typed.map((part) => part.text).join("\n")
      replies.push(await ask("UserPromptSubmit", sessionID, { prompt }))
      const text = replies.flatMap((reply) => reply.additionalContext ?? []).join("\n\n")
      if (text) parts.push({ ...typed[0], id: `${parts.at(-1).id}s`, text, synthetic: true })
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID }
      const reply = await ask("PreToolUse", sessionID, call)
      if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason)
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (typeof result?.output !== "string") return
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID }
      const tool_response = { output: result.output, exit_code: result.metadata?.exit }
      const reply = await ask("PostToolUse", sessionID, { ...call, tool_response })
      if (reply.additionalContext) result.output += `\n\n${reply.additionalContext}`
    },
  }
}
