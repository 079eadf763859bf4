// Cursor and VS Code cannot run here. These tests start the installed hooks as their documentation says they do.
import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "../support/agents.js";
import { project } from "../support/checkouts.js";
import { run } from "../support/inkwell.js";

const ERROR = "certificate has expired for registry mirror";
const lowerFirst = (event) => event[0].toLowerCase() + event.slice(1);

const EDITORS = {
  cursor: {
    file: ".cursor/hooks.json",
    keyOf: (event) => (event === "UserPromptSubmit" ? "beforeSubmitPrompt" : lowerFirst(event)),
    common: (root) => ({ conversation_id: "c-1", cursor_version: "3.0.0", workspace_roots: [root] }),
    edit: (file_path) => ({ tool_name: "Write", tool_input: { file_path } }),
    command: (exitCode) => ({ tool_name: "Shell", tool_output: JSON.stringify({ exitCode, stderr: ERROR }) }),
    inkwell: (tool) => ({ tool_name: `MCP:${tool}`, tool_input: {} }),
    context: (additional_context) => ({ additional_context }),
    goOn: (followup_message) => ({ followup_message }),
    refusal: { permission: "deny", agent_message: expect.stringContaining("Search") },
  },
  vscode: {
    file: ".copilot/hooks/inkwell.json",
    ignoresMatchers: true,
    keyOf: (event) => event,
    common: (cwd) => ({ timestamp: "2026-03-02T10:30:00.000Z", session_id: "c-1", cwd }),
    edit: (filePath) => ({
      tool_name: "multi_replace_string_in_file",
      tool_input: { replacements: [{ filePath }] },
    }),
    command: (code) => ({
      tool_name: "run_in_terminal",
      tool_response: code ? `${ERROR}\n\nCommand exited with code ${code}` : ERROR,
    }),
    inkwell: (tool) => ({ tool_name: `mcp_inkwell_${tool}`, tool_input: {} }),
    context: (additionalContext) => ({ hookSpecificOutput: { additionalContext } }),
    goOn: (reason) => ({ hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason } }),
    refusal: { hookSpecificOutput: { permissionDecision: "deny" } },
  },
};

/** `send` runs every hook that the editor would find, its own and Claude Code's, and lists their answers. */
async function editorWith(name, clients, shop, flags = []) {
  const { file, keyOf, common, ignoresMatchers } = EDITORS[name];
  const { home, env, setup, text } = scratchHome();
  await setup([...clients, "--hooks", ...shop.args, ...flags]);
  const hooksIn = async (path) => JSON.parse(await text(path).catch(() => "{}")).hooks ?? {};
  const [own, claude] = await Promise.all([file, ".claude/settings.json"].map(hooksIn));
  const send = async (event, fields = {}) => {
    const input = JSON.stringify({ ...common(shop.root), hook_event_name: keyOf(event), ...fields });
    const hooks = [...(own[keyOf(event)] ?? []), ...(claude[event] ?? [])]
      .filter(({ matcher }) => ignoresMatchers || new RegExp(matcher).test(fields.tool_name))
      .flatMap((entry) => entry.hooks ?? entry);
    const results = await Promise.all(
      hooks.map(({ command }) => run(["-c", command], { command: ["sh"], cwd: home, env, input })),
    );
    for (const result of results) expect(result).toMatchObject({ status: 0, stderr: "" });
    return results.flatMap(({ stdout }) => (stdout ? JSON.parse(stdout) : []));
  };
  const use = async (call) => [...(await send("PreToolUse", call)), ...(await send("PostToolUse", call))];
  return { send, use };
}

describe.each(Object.keys(EDITORS))("%s", (name) => {
  const { edit, command, inkwell, context, goOn, refusal } = EDITORS[name];
  const about = (text) => [context(expect.stringContaining(text))];

  describe.each([[[name]], [["claude-code"]], [[name, "claude-code"]]])("with the hooks of %j", (clients) => {
    test("each note comes once, and so does the reminder", async () => {
      const shop = project();
      await shop.note("The pool is capped", "More starves the replica.", "--resource", "config");
      await shop.note("Certificate has expired for the registry mirror", "Renew it with the vault.");
      await shop.note("Sleep helper", "See src/net/sleep.ts.");
      const { send, use } = await editorWith(name, clients, shop);
      expect(await send("SessionStart")).toMatchObject(about("> Project shop"));
      // Neither editor promises to pass this on, so the note is still due at the edit.
      expect(await send("UserPromptSubmit", { prompt: "Why is the pool capped?" })).toMatchObject(
        about("starves"),
      );
      expect(await send("PreToolUse", edit(join(shop.root, "config/db.yml")))).toMatchObject(
        about("starves"),
      );
      expect(await use(edit(join(shop.root, "config/db.yml")))).toEqual([]);
      expect(await send("Stop")).toEqual([]);
      expect(await use(command(0))).toEqual([]);
      expect(await use(command(1))).toMatchObject(about("Renew it"));
      await use(edit(join(shop.root, "a.txt")));
      rmSync(join(shop.root, "src/net/sleep.ts"));
      expect(await send("Stop")).toMatchObject([
        goOn(expect.stringMatching(/Nothing was stored.*Sleep helper/s)),
      ]);
      expect(await send("Stop")).toEqual([]);
    });

    test("Inkwell's own tools are known under the editor's names", async () => {
      const shop = project();
      const { send } = await editorWith(name, clients, shop, ["--search-first"]);
      for (const file of ["a", "b", "c"]) await send("PreToolUse", edit(join(shop.root, file)));
      expect(await send("PreToolUse", inkwell("remember"))).toMatchObject([refusal]);
      expect(await send("PreToolUse", inkwell("remember"))).toEqual([]);
      expect(await send("Stop")).toEqual([]);
    });
  });

  test("a note comes again after compaction", async () => {
    const shop = project();
    await shop.note("Certificate has expired for the registry mirror", "Renew it with the vault.");
    const { send, use } = await editorWith(name, [name], shop);
    expect([...(await use(command(1))), ...(await use(command(1)))]).toHaveLength(1);
    await send("PreCompact");
    expect(await use(command(1))).toMatchObject(about("Renew it"));
  });
});

test("Cursor: a failure brings its note, and a turn that was broken off is not started again", async () => {
  const shop = project();
  await shop.note("Certificate has expired for the registry mirror", "Renew it with the vault.");
  const { send } = await editorWith("cursor", ["cursor"], shop);
  const failure = { tool_name: "Shell", error_message: ERROR, failure_type: "error" };
  expect(await send("PostToolUseFailure", { ...failure, is_interrupt: true })).toEqual([]);
  expect((await send("PostToolUseFailure", failure))[0].additional_context).toContain("Renew it");
  for (const file of ["a", "b", "c"]) await send("PreToolUse", EDITORS.cursor.edit(file));
  expect(await send("Stop", { status: "aborted" })).toEqual([]);
  expect(await send("Stop", { status: "completed" })).toHaveLength(1);
});

test("Copilot: each answer is at the top, a subagent's turn is not the user's, and the brief comes again after compaction", async () => {
  const shop = project();
  await shop.note("The pool is capped", "More starves the replica.", "--resource", "config");
  await shop.note("Sleep helper", "See src/net/sleep.ts.");
  const { send } = await editorWith("vscode", ["copilot"], shop);
  const saying = (text) => [{ additionalContext: expect.stringContaining(text) }];
  expect(await send("SessionStart")).toMatchObject(saying("its brief"));
  expect(await send("UserPromptSubmit", { prompt: "Draw a giraffe" })).toEqual([]);
  const edit = { tool_name: "Edit", tool_input: { path: "config/db.yml", old_str: "20", new_str: "30" } };
  expect(await send("PreToolUse", edit)).toMatchObject(saying("starves"));
  rmSync(join(shop.root, "src/net/sleep.ts"));
  const subagent = { session_id: "a-1", agent_id: "a-1", parent_agent_id: "c-1" };
  expect(await send("UserPromptSubmit", { ...subagent, prompt: "Why is the pool capped?" })).toEqual([]);
  expect(await send("Stop", subagent)).toEqual([]);
  expect(await send("Stop")).toMatchObject([
    { decision: "block", reason: expect.stringContaining("Sleep helper") },
  ]);
  await send("PreCompact");
  expect(await send("UserPromptSubmit", { prompt: "Draw a giraffe" })).toMatchObject(saying("its brief"));
});

test("VS Code: the documented keys work too", async () => {
  const shop = project();
  const { send } = await editorWith("vscode", ["claude-code"], shop);
  const keys = { session_id: undefined, timestamp: undefined, sessionId: "c-2" };
  for (const file of ["a", "b", "c"])
    await send("PreToolUse", { ...keys, tool_name: "editFiles", tool_input: { files: [file] } });
  expect((await send("Stop", keys))[0].hookSpecificOutput.decision).toBe("block");
});
