import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hooksOn, scratchHome } from "../support/agents.js";
import { eventually, tempFolder } from "../support/inkwell.js";
import { commandStore, folderOf } from "../support/transfer.js";

const ERROR = "certificate has expired for registry mirror";
const FILES = {
  "mirror.md": "# Certificate has expired for the registry mirror\n\nRenew it with the vault.",
  "port.md": "# Staging Postgres listens on port 5433\n\n5432 belongs to the pooler.",
};
const DIAGNOSIS = /match this error.*\n\n> Certificate has expired.*\n> Renew it with the vault\.$/s;

const contextOf = (output) => output?.hookSpecificOutput.additionalContext;
const fail = async (hooks, output, more) =>
  contextOf(
    await hooks.send("PostToolUseFailure", { tool_name: "Bash", error: `Exit code 1\n${output}`, ...more }),
  );

test("a failed command brings its diagnosis once, and again after compaction, and is not logged", async () => {
  const log = join(tempFolder(), "queries.jsonl");
  const hooks = hooksOn(commandStore(FILES, ["--query-log", log]).args);
  expect(await fail(hooks, ERROR, { is_interrupt: true })).toBeUndefined();
  expect(await fail(hooks, ERROR, { error: `Exit code 130\n${ERROR}` })).toBeUndefined();
  expect(await fail(hooks, ERROR, { tool_name: "Read" })).toBeUndefined();
  for (const output of ["", "***", "Segmentation fault"]) expect(await fail(hooks, output)).toBeUndefined();
  expect(
    await hooks.send("PostToolUse", { tool_name: "Bash", tool_response: { stdout: ERROR } }),
  ).toBeUndefined();

  expect(await fail(hooks, `\x1b[31m${ERROR}\x1b[0m`)).toMatch(DIAGNOSIS);
  expect(await fail(hooks, ERROR)).toBeUndefined();
  await hooks.start("compact");
  expect(await fail(hooks, ERROR)).toMatch(DIAGNOSIS);
  expect(await fail(hooks, ERROR)).toBeUndefined();
  expect(existsSync(log)).toBe(false);
});

test("a note that quotes part of the output comes even if the rest is foreign to it", async () => {
  const batch = '# One command for all paths\n\nLarge trees hit "Argument list too long".';
  const hooks = hooksOn(commandStore({ ...FILES, "batch.md": batch }).args);
  const output =
    "[finder error]: Problem while spawning subprocess worker: Argument list too long (os error 7)";
  expect(await fail(hooks, output)).toContain("> One command for all paths");
});

test("the cause is found at either end of a long output", async () => {
  const args = ["--data-path", commandStore(FILES).data];
  const noise = Array.from({ length: 500 }, (_, i) => `Downloading layer ${i} of 500`).join("\n");
  const steps = Array.from("abcdefghijklmnopqrstuvwxyz", (name) => `Compiling module ${name}`).join("\n");
  for (const output of [`${ERROR}\n${noise}\n${steps}`, `${steps}\n${noise}\n${ERROR}`]) {
    const hooks = hooksOn(args);
    // The first hook may spend its time unpacking the model.
    expect(await eventually(() => fail(hooks, output))).toMatch(DIAGNOSIS);
  }
  expect(await fail(hooksOn(args), noise)).toBeUndefined();
});

test("Codex's transcript says which command failed", async () => {
  const lines = Object.entries({ fine: 0, failed: 2, interrupted: 130 }).map(([id, exit_code]) =>
    JSON.stringify({ payload: { item: { type: "CommandExecution", id, exit_code } } }),
  );
  const transcript_path = join(folderOf({ t: lines.join("\n") }), "t");
  const hooks = hooksOn(commandStore(FILES).args);
  const event = { turn_id: "t", transcript_path, tool_name: "Bash", tool_response: ERROR };
  const after = async (tool_use_id) => contextOf(await hooks.send("PostToolUse", { ...event, tool_use_id }));
  for (const id of ["fine", "interrupted", "unknown"]) expect(await after(id)).toBeUndefined();
  expect(await after("failed")).toMatch(DIAGNOSIS);
});

test("setup gives Codex only the events that it has", async () => {
  const { setup, text } = scratchHome();
  for (const client of ["claude-code", "codex"]) await setup([client, "--hooks"]);
  const eventsIn = async (path) => Object.keys(JSON.parse(await text(path)).hooks);
  const [claude, codex] = await Promise.all([".claude/settings.json", ".codex/hooks.json"].map(eventsIn));
  expect(claude.filter((event) => !codex.includes(event))).toEqual(["PostToolUseFailure"]);
});
