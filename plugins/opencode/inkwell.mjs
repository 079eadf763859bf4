// Inkwell's hooks for OpenCode. `inkwell setup` writes, updates and removes this file.
import { execFile } from "node:child_process";

const COMMAND = ["inkwell"];

const OWN_TOOLS =
  /inkwell.*_(?:search|recall|list|tags|brief|learn|history|doctor|forget|remember|edit|review)$/i;
const ACTING_TOOLS = /^(?:bash|shell|edit|multiedit|write|patch|apply_patch)$/;

/** What both versions share. Each method takes a session's id, and those that give text give it for the model. */
function hooksIn({ directory, parentOf, warn }) {
  const sessions = new Map();

  /** A subagent has a session of its own, but its work counts as part of its parent's. */
  async function open(id) {
    const parent = await parentOf(id).catch(() => {});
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
  function hook(event, { ids, headless }, fields) {
    const [program, ...args] = [...COMMAND, "hook", event, "--client", "opencode"];
    return new Promise((resolve) => {
      const child = execFile(
        program,
        args,
        { timeout: 10_000, windowsHide: true },
        (error, stdout, stderr) => {
          if (stderr || error) warn(stderr || error.message);
          resolve(stdout);
        },
      );
      child.stdin.on("error", () => {}).end(JSON.stringify({ ...ids, cwd: directory, headless, ...fields }));
    })
      .then(JSON.parse)
      .then((answer) => answer.hookSpecificOutput ?? answer)
      .catch(() => ({}));
  }

  return {
    async prompt(id, prompt, headless) {
      const session = await sessionOf(id);
      const isSubagent = Boolean(session.ids.agent_id);
      session.isAnswering = prompt === session.request;
      if (!isSubagent) session.headless = headless;
      session.brief ??= (
        await hook(isSubagent ? "SubagentStart" : "SessionStart", session)
      ).additionalContext;
      if (!isSubagent && prompt)
        return (await hook("UserPromptSubmit", session, { prompt })).additionalContext;
    },

    brief: async (id) => (await sessions.get(id))?.brief,

    async beforeTool(id, tool_name, tool_input) {
      const session = await sessionOf(id);
      session.calls++;
      if (!ACTING_TOOLS.test(tool_name) && !OWN_TOOLS.test(tool_name)) return;
      const answer = await hook("PreToolUse", session, { tool_name, tool_input });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },

    async afterTool(id, call) {
      if (call.tool_name === "read" || ACTING_TOOLS.test(call.tool_name))
        return (await hook("PostToolUse", await sessionOf(id), call)).additionalContext;
    },

    async stop(id) {
      const session = await sessions.get(id);
      if (!session || session.ids.agent_id || session.headless) return;
      const fields = { tool_calls: session.calls, stop_hook_active: session.isAnswering };
      session.request = (await hook("Stop", session, fields)).reason;
      session.isAnswering = Boolean(session.request);
      return session.request;
    },

    async compacted(id) {
      if (sessions.has(id)) await hook("PreCompact", await sessions.get(id));
    },

    async deleted(id) {
      const session = await sessions.get(id);
      sessions.delete(id);
      if (session && !session.ids.agent_id) await hook("SessionEnd", session);
    },
  };
}

/** Version 1 calls this, and takes the hooks that it returns. */
async function server({ client, directory }) {
  const headless = ["run", "github", "acp"].some((word) => process.argv.includes(word));
  const hooks = hooksIn({
    directory,
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    warn: (message) =>
      client.app.log({ body: { service: "inkwell", level: "warn", message } }).catch(() => {}),
  });
  /** The agent and the model of each turn that is under way. */
  const turns = new Map();

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      turns.set(sessionID, { agent: message.agent, model: message.model });
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await hooks.prompt(sessionID, typed.map((part) => part.text).join("\n"), headless);
      if (!text) return;
      const id = `${parts.at(-1).id}i`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    // In the system prompt, the brief outlasts compaction. Some models take only one system message.
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const brief = await hooks.brief(sessionID);
      if (brief) system.push([system.pop(), brief].join("\n\n"));
    },

    "tool.execute.before": ({ tool, sessionID }, { args }) => hooks.beforeTool(sessionID, tool, args),

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      // An MCP tool's result has no `output`.
      if (typeof result?.output !== "string") return;
      const text = await hooks.afterTool(sessionID, {
        tool_name: tool,
        tool_input: args,
        output: result.output,
        exit_code: result.metadata?.exit,
      });
      if (text) result.output += `\n\n${text}`;
    },

    async event({ event: { type, properties } }) {
      const id = properties?.sessionID ?? properties?.info?.id;
      // A turn that failed, or that the user broke off, must not be started again.
      if (type === "session.error" || properties?.info?.error) turns.delete(id);
      if (type === "session.compacted") await hooks.compacted(id);
      if (type === "session.deleted") await hooks.deleted(id);
      const turn = turns.get(id);
      if (type !== "session.idle" || !turns.delete(id)) return;
      const text = await hooks.stop(id);
      const body = { ...turn, parts: [{ type: "text", text }] };
      if (text) await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    },
  };
}

/** Version 2 calls this. So does 1.19, without the parts that hooks need. */
async function setup({ location, session, tool, event: events }) {
  if (!session || !tool) return;
  const hooks = hooksIn({
    directory: location.directory,
    parentOf: async (sessionID) => (await session.get({ sessionID })).parentID,
    warn: console.error,
  });

  await session.hook("prompt", async ({ sessionID, prompt }) => {
    // One server has both kinds of session. Only a prompt that was typed in its editor lists the agents that it mentions.
    const text = await hooks.prompt(sessionID, prompt.text, !prompt.agents);
    // As a message of its own, it does not show as the user's words.
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(console.error);
  });

  await session.hook("context", async ({ sessionID, system }) => {
    const text = await hooks.brief(sessionID);
    if (text) system.push({ type: "text", text });
  });

  await tool.hook("execute.before", (call) => hooks.beforeTool(call.sessionID, call.tool, call.input));

  await tool.hook("execute.after", async (call) => {
    if (!call.result?.content) return;
    const { content, metadata } = call.result;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const text = await hooks.afterTool(call.sessionID, {
      tool_name: call.tool,
      tool_input: call.input,
      output: parts[0]?.text,
      exit_code: metadata?.exit,
    });
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });

  await session.hook("experimental.idle", async ({ sessionID }) => {
    const text = await hooks.stop(sessionID);
    if (text) await session.synthetic({ sessionID, text }).catch(console.error);
  });

  const unloading = new AbortController();
  const listen = async () => {
    for await (const { type, data } of events.subscribe({ signal: unloading.signal })) {
      if (type === "session.compaction.ended") await hooks.compacted(data.sessionID);
      if (type === "session.deleted") await hooks.deleted(data.sessionID);
    }
  };
  listen().catch(console.error);
  return () => unloading.abort();
}

export default { id: "inkwell", server, setup };
