import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY_MS } from "../base/time.ts";
import { userCacheFolder } from "../runtime/assets.ts";

const KEPT_MS = 7 * DAY_MS;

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
    this.#path = join(userCacheFolder(), "conversations", `${name}.log`);
  }

  /** Throws if the log is unwritable; otherwise a once-only action would repeat every time. */
  add(mark: string): string {
    const line = `${JSON.stringify(mark)}\t${process.pid}.${Date.now()}`;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, `${line}\n`, { mode: 0o600 });
    return line;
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
    const marks = this.#log().map((line) => line.split("\t")[0]);
    return marks.lastIndexOf(JSON.stringify(mark)) > marks.lastIndexOf(JSON.stringify(other));
  }

  /** Sets a marker. Returns true only for the first caller, even among concurrent hooks. */
  claim(mark: string): boolean {
    return this.count(mark) === 0 && this.add(mark) === this.#lines(mark)[0];
  }

  /** Sets the markers that are not set yet. */
  claimAll(marks: string[]): void {
    const known = new Set(this.#log().map((line) => line.split("\t")[0]));
    for (const mark of marks) if (!known.has(JSON.stringify(mark))) this.add(mark);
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
    const start = `${JSON.stringify(mark)}\t`;
    return this.#log().filter((line) => line.startsWith(start));
  }

  #log(): string[] {
    return statSync(this.#path, { throwIfNoEntry: false })
      ? readFileSync(this.#path, "utf8").split("\n")
      : [];
  }
}
