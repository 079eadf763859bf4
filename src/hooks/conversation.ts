import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY_MS } from "../base/time.ts";
import { userCacheFolder } from "../runtime/assets.ts";

const KEPT_MS = 7 * DAY_MS;

export const conversationsFolder = () => join(userCacheFolder(), "conversations");

/**
 * What has happened in one conversation, as markers in a log file. It is append-only because clients run
 * hooks concurrently. It holds ids, hashes and counts, never text.
 */
export class Conversation {
  readonly #path: string;

  static async open(sessionId: string): Promise<Conversation> {
    // Hash only unusual ids: loading the hash module takes longer than most hooks do.
    const isPlain = /^[a-z0-9-]{1,100}$/.test(sessionId);
    return new Conversation(isPlain ? sessionId : `_${(await import("../base/hash.ts")).sha256(sessionId)}`);
  }

  private constructor(name: string) {
    this.#path = join(conversationsFolder(), `${name}.log`);
  }

  /** Throws if the log is unwritable; otherwise a once-only action would repeat every time. */
  add(...marks: string[]): string {
    const lines = marks.map((mark) => `${JSON.stringify(mark)}\t${process.pid}.${Date.now()}\n`).join("");
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, lines, { mode: 0o600 });
    return lines.slice(0, -1);
  }

  count(mark: string): number {
    return this.#lines(mark).length;
  }

  /** When a marker was first set, in milliseconds. */
  timeOf(mark: string): number | undefined {
    const [line] = this.#lines(mark);
    return line ? Number(line.slice(line.lastIndexOf(".") + 1)) : undefined;
  }

  /** Whether `mark` has been set since `other` last was. */
  isLater(mark: string, other: string): boolean {
    const log = this.#log();
    return log.lastIndexOf(startOf(mark)) > log.lastIndexOf(startOf(other));
  }

  /** Sets a marker. Returns true only for the first caller, even among concurrent hooks. */
  claim(mark: string): boolean {
    return this.count(mark) === 0 && this.add(mark) === this.#lines(mark)[0];
  }

  /** Those of the markers that are not set. */
  missing(marks: string[]): string[] {
    const known = new Set(marks.length ? this.#log().match(/^[^\t\n]+/gm) : []);
    return marks.filter((mark) => !known.has(JSON.stringify(mark)));
  }

  /** The rest of the last marker that starts with `prefix`. */
  lastAfter(prefix: string): string | undefined {
    const log = this.#log();
    const at = log.lastIndexOf(startOf(prefix).slice(0, -2));
    return at < 0 ? undefined : JSON.parse(log.slice(at, log.indexOf("\t", at))).slice(prefix.length);
  }

  /** The rest of each marker that starts with `prefix`. */
  allAfter(prefix: string): string[] {
    const marks = this.#log().match(/^[^\t\n]+(?=\t)/gm) ?? [];
    const start = JSON.stringify(prefix).slice(0, -1);
    return marks.flatMap((mark) => (mark.startsWith(start) ? JSON.parse(mark).slice(prefix.length) : []));
  }

  end(): void {
    rmSync(this.#path, { force: true });
  }

  /** Deletes old logs, since a killed client never sends SessionEnd. */
  deleteExpired(): void {
    const folder = dirname(this.#path);
    for (const name of statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : []) {
      const modified = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - modified > KEPT_MS) rmSync(join(folder, name), { force: true });
    }
  }

  #lines(mark: string): string[] {
    const start = startOf(mark);
    const [, ...rests] = this.#log().split(start);
    return rests.map((rest) => start.slice(1) + rest.slice(0, `${rest}\n`.indexOf("\n")));
  }

  /** With a line break before each line. */
  #log(): string {
    return statSync(this.#path, { throwIfNoEntry: false }) ? `\n${readFileSync(this.#path, "utf8")}` : "";
  }
}

const startOf = (mark: string) => `\n${JSON.stringify(mark)}\t`;
