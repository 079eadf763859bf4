import { join } from "node:path";
import { run, tempFolder, writeFiles } from "./inkwell.js";

/** A home folder of its own, with every variable that could lead a client to the real one set to match. */
export function scratchHome(files = {}) {
  const home = tempFolder();
  writeFiles(home, files);
  const env = {
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, "AppData/Roaming"),
    LOCALAPPDATA: join(home, "AppData/Local"),
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_CACHE_HOME: join(home, ".cache"),
    XDG_DATA_HOME: join(home, ".local/share"),
    XDG_STATE_HOME: join(home, ".local/state"),
    CODEX_HOME: join(home, ".codex"),
    COPILOT_HOME: join(home, ".copilot"),
    GEMINI_CLI_HOME: home,
  };
  const setup = (args, options) =>
    run(["setup", ...args], {
      cwd: home,
      ...options,
      env: { ...env, INKWELL_AUTH_PATH: "", ...options?.env },
    });
  return { home, env, setup, text: (path) => Bun.file(join(home, path)).text() };
}

/** Sends hook events as a client would. Each resolves to the parsed output, or to nothing for silence. */
export function hooksOn(
  args,
  { cwd = tempFolder(), env = scratchHome().env, session = "s-1", command } = {},
) {
  const send = async (event, fields) => {
    const input = JSON.stringify({
      session_id: session,
      cwd,
      hook_event_name: event,
      transcript_path: null,
      ...fields,
    });
    const { status, stdout, stderr } = await run(["hook", event, ...args], { input, env, command });
    if (status !== 0 || stderr) throw new Error(`${event} exited ${status}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : undefined;
  };
  const context = async (event, fields) => (await send(event, fields))?.hookSpecificOutput.additionalContext;
  return {
    send,
    start: (source = "startup") => context("SessionStart", { source }),
    prompt: (prompt) => context("UserPromptSubmit", { prompt }),
    edit: (file_path) => context("PreToolUse", { tool_name: "Edit", tool_input: { file_path } }),
    tool: (tool_name, tool_input = {}) => send("PreToolUse", { tool_name, tool_input }),
  };
}
