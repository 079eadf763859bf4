// Inkwell's hooks for OpenCode. `inkwell setup` writes, updates and removes this file.
import { execFile } from "node:child_process";

const COMMAND = ["inkwell"];

const TOOLS =
  /^(?:bash|edit|multiedit|write|apply_patch)$|inkwell.*_(?:search|recall|list|tags|brief|learn|history|doctor|forget|remember|edit|review)$/i;

export const Inkwell = async ({ client, directory }) => {
  const headless = ["run", "github", "acp"].some((word) => process.argv.includes(word));
  const sessions = new Map();

  /** A subagent has a session of its own, but its work counts as part of its parent's. */
  async function open(id) {
    const parent = (await client.session.get({ path: { id } }).catch(() => {}))?.data?.parentID;
    const ids = parent
      ? { session_id: (await sessionOf(parent)).ids.session_id, agent_id: id }
      : { session_id: id };
    return { ids, calls: 0 };
  }

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, open(id));
    return sessions.get(id);
  }

  /** Never fails, since that would stop the agent. */
  function hook(event, { ids }, fields) {
    const [program, ...args] = [...COMMAND, "hook", event, "--client", "opencode"];
    return new Promise((resolve) => {
      const child = execFile(
        program,
        args,
        { timeout: 10_000, windowsHide: true },
        (error, stdout, stderr) => {
          const message = stderr || error?.message;
          if (message)
            client.app.log({ body: { service: "inkwell", level: "warn", message } }).catch(() => {});
          resolve(stdout);
        },
      );
      child.stdin.on("error", () => {}).end(JSON.stringify({ ...ids, cwd: directory, headless, ...fields }));
    })
      .then(JSON.parse)
      .then((answer) => answer.hookSpecificOutput ?? answer)
      .catch(() => ({}));
  }

  async function stop(id, session) {
    const { turn, calls } = session;
    session.turn = undefined;
    if (!turn || session.ids.agent_id || headless) return;
    const { reason } = await hook("Stop", session, { tool_calls: calls, stop_hook_active: turn.isOurs });
    if (!reason) return;
    session.request = reason;
    const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text: reason }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => {});
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      session.turn = { agent: message.agent, model: message.model, isOurs: prompt === session.request };
      const isSubagent = Boolean(session.ids.agent_id);
      session.brief ??= (
        await hook(isSubagent ? "SubagentStart" : "SessionStart", session)
      ).additionalContext;
      if (isSubagent || !prompt) return;
      const { additionalContext: text } = await hook("UserPromptSubmit", session, { prompt });
      const id = `${parts.at(-1).id}i`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    // In the system prompt, the brief outlasts compaction. Some models take only one system message.
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const brief = (await sessions.get(sessionID))?.brief;
      if (brief) system.push([system.pop(), brief].join("\n\n"));
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const session = await sessionOf(sessionID);
      session.calls++;
      if (!TOOLS.test(tool)) return;
      const answer = await hook("PreToolUse", session, { tool_name: tool, tool_input: args });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      // An MCP tool's result has no `output`.
      if (typeof result?.output !== "string" || !(tool === "read" || TOOLS.test(tool))) return;
      const call = {
        tool_name: tool,
        tool_input: args,
        output: result.output,
        exit_code: result.metadata?.exit,
      };
      const { additionalContext } = await hook("PostToolUse", await sessionOf(sessionID), call);
      if (additionalContext) result.output += `\n\n${additionalContext}`;
    },

    async event({ event: { type, properties } }) {
      const id = properties?.sessionID ?? properties?.info?.id;
      const session = await sessions.get(id);
      if (!session) return;
      // A turn that failed, or that the user broke off, must not be started again.
      if (type === "session.error" || properties.info?.error) session.turn = undefined;
      if (type === "session.idle") await stop(id, session);
      if (type === "session.compacted") await hook("PreCompact", session);
      if (type === "session.deleted" && !session.ids.agent_id) await hook("SessionEnd", session);
    },
  };
};
