// What a client leaves out of its events can often be read from its transcript, a file of JSON lines.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { isObject, parseJson } from "../base/json.ts";
import { type HookInput, textOf } from "./hook.ts";

const RECENT_BYTES = 2 << 20;
const MOST_BYTES = 64 << 20;

type Fields = Record<string, unknown>;

/** Counted here, so that no hook has to run before every read. */
export function toolCalls(input: HookInput): number {
  if (typeof input.tool_calls === "number") return input.tool_calls;
  const recent = endOf(textOf(input.transcript_path), RECENT_BYTES).toString("latin1");
  const calls = recent.match(/"type": ?"(?:tool_use|function_call|custom_tool_call|tool\.execution_start)"/g);
  // Gemini CLI records each call more than once.
  return calls?.length ?? new Set(recent.match(/"functionResponse":\{"id":"[^"]*"/g)).size;
}

/** Codex's record of how the command of this event ended. */
export function codexCommand(input: HookInput): Fields | undefined {
  return lastRecord(input, `"type":"CommandExecution","id":${JSON.stringify(input.tool_use_id)}`, "item");
}

/** Codex's record of what started the turn of this event. */
export function codexTurn(input: HookInput): Fields | undefined {
  const text = `"turn_attribution":{"turn_id":${JSON.stringify(input.turn_id)}`;
  return lastRecord(input, text, "turn_attribution");
}

/** One field of the payload of the last line that holds `text`. */
function lastRecord(input: HookInput, text: string, field: string): Fields | undefined {
  for (const bytes of [RECENT_BYTES, MOST_BYTES]) {
    const line = parseJson(lastLineWith(textOf(input.transcript_path), text, bytes) ?? "");
    const record = isObject(line) && isObject(line.payload) && line.payload[field];
    if (isObject(record)) return record;
  }
  return undefined;
}

/** Only the last `bytes` of the file are searched. */
export function lastLineWith(path: string, text: string, bytes = RECENT_BYTES): string | undefined {
  const end = endOf(path, bytes);
  const at = end.lastIndexOf(text);
  if (at < 0) return undefined;
  const stop = end.indexOf("\n", at);
  return end.toString("utf8", end.lastIndexOf("\n", at) + 1, stop < 0 ? end.length : stop);
}

function endOf(path: string, bytes: number): Buffer {
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return Buffer.alloc(0);
  const end = Buffer.alloc(Math.min(stats.size, bytes));
  const file = openSync(path, "r");
  readSync(file, end, 0, end.length, stats.size - end.length);
  closeSync(file);
  return end;
}
