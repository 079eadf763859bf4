// A checkout with a past, in folders of its own.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, StdioServer } from "../../tests/harness/server.ts";

export interface Reply {
  match: string;
  past?: { ref: string; excerpt: string }[];
  pending_past?: number;
}

export const rowsOf = <T>(path: string): T[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export class Scene {
  readonly checkout: string;
  readonly transcripts: string;
  readonly env: Record<string, string>;

  constructor(folder: string) {
    this.checkout = join(folder, "checkout");
    this.transcripts = join(folder, "claude/projects", this.checkout.replace(/[^A-Za-z0-9]/g, "-"));
    this.env = {
      CLAUDE_PROJECT_DIR: this.checkout,
      CLAUDE_CONFIG_DIR: join(folder, "claude"),
      XDG_CACHE_HOME: join(folder, "cache"),
      INKWELL_DATA_PATH: join(folder, "data"),
    };
    mkdirSync(this.transcripts, { recursive: true });
  }

  /** As Claude Code keeps it, with a minute between messages. */
  addConversation(messages: { role: string; text: string }[], start: number): void {
    const sessionId = crypto.randomUUID();
    const lines = messages.map(({ role, text }, i) => {
      const message = { role, content: role === "user" ? text : [{ type: "text", text }] };
      const timestamp = new Date(start + i * 60_000).toISOString();
      return `${JSON.stringify({ type: role, uuid: crypto.randomUUID(), sessionId, cwd: this.checkout, timestamp, message })}\n`;
    });
    writeFileSync(join(this.transcripts, `${sessionId}.jsonl`), lines.join(""));
  }

  /** A real one, as if it had been held in this checkout. */
  addTranscript(session: string, text: string): void {
    const moved = text.replace(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(this.checkout)}`);
    writeFileSync(join(this.transcripts, `${session}.jsonl`), moved);
  }

  /** What the hook tells the agent. By default, in a conversation of its own. */
  hook(event: string, input: object): string {
    const sent = { session_id: crypto.randomUUID(), cwd: this.checkout, ...input };
    const printed = this.run(["hook", event], JSON.stringify(sent));
    return (printed && JSON.parse(printed).hookSpecificOutput?.additionalContext) || "";
  }

  run(args: string[], input = ""): string {
    return execFileSync(BINARY, args, {
      input,
      env: { ...process.env, ...this.env },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  }

  serve(...flags: string[]): Promise<StdioServer> {
    return StdioServer.start([BINARY, ...flags], this.env);
  }
}
