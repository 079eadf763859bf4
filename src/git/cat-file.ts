import { Queue } from "../base/async.ts";
import { GitFailure } from "./failure.ts";
import { end, LOCAL_TIMEOUT_S, startFailure, startGit } from "./run.ts";

export interface GitObject {
  id: string;
  /** -1 if the repository lacks the object. */
  size: number;
  /** Empty with `--batch-check`. */
  bytes: Buffer;
}

const IDLE_MS = 1000;

/** Reads objects through one `git cat-file` while questions keep coming, since starting git takes far longer than an answer. */
export class CatFile {
  readonly #start: () => ReturnType<typeof sessionOf>;
  readonly #questions = new Queue();
  #session: ReturnType<typeof sessionOf> | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(folder: string, mode: "--batch" | "--batch-check", env: Record<string, string>) {
    this.#start = () => sessionOf(folder, mode, env);
  }

  async ask(ids: string[]): Promise<GitObject[]> {
    if (ids.length === 0) return [];
    return this.#questions.run(async () => {
      clearTimeout(this.#idle);
      const session = this.#session ?? this.#start();
      // After a failure, the next question starts another.
      this.#session = undefined;
      const objects = await session.ask(ids);
      this.#session = session;
      this.#idle = setTimeout(() => this.close(), IDLE_MS);
      return objects;
    });
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#session?.close();
    this.#session = undefined;
  }
}

function sessionOf(folder: string, mode: string, env: Record<string, string>) {
  const args = ["cat-file", mode];
  const child = startGit(folder, args, env);
  const chunks: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]();
  let [stderr, unread] = ["", Buffer.alloc(0)];
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  // Ignore a broken pipe: a failing git stops reading, and its exit status reports why.
  child.stdin.on("error", () => {});
  const failure = new Promise<unknown>((resolve) => {
    child.on("error", (error) => resolve(startFailure(error)));
    child.on("close", (status) => resolve(new GitFailure(args, status, stderr)));
  });
  const fill = async (length: number) => {
    const parts = [unread];
    for (let size = unread.length; size < length; ) {
      const { value } = await chunks.next();
      if (!value) throw await failure;
      parts.push(value);
      size += value.length;
    }
    if (parts.length > 1) unread = Buffer.concat(parts);
  };
  const next = async (): Promise<GitObject> => {
    while (!unread.includes("\n")) await fill(unread.length + 1);
    const start = unread.indexOf("\n") + 1;
    const [id = "", , size = "-1"] = unread.toString("latin1", 0, start - 1).split(" ");
    const length = mode === "--batch" ? Number(size) + 1 : 0;
    await fill(start + length);
    const bytes = unread.subarray(start, start + Math.max(0, length - 1));
    unread = unread.subarray(start + length);
    return { id, size: Number(size), bytes };
  };
  return {
    ask(ids: string[]): Promise<GitObject[]> {
      const timer = setTimeout(() => end(child), LOCAL_TIMEOUT_S * 1000);
      child.stdin.write(`${ids.join("\n")}\n`);
      return Array.fromAsync(ids, next).finally(() => clearTimeout(timer));
    },
    close: () => child.stdin.end(),
  };
}
