import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** The command line and environment of a process that pushes the same repositories. */
export interface PushCommand {
  words: string[];
  env: Record<string, string | undefined>;
}

/**
 * Pushes a server's last writes if it cannot: clients kill a server within moments of closing its input. While there
 * is something to push, a shell waits on a pipe that closes with this process, however that ends.
 */
export class ExitPush {
  readonly #command: PushCommand | undefined;
  readonly #due = new Set<string>();
  #shell: ChildProcess | undefined;

  constructor(command: PushCommand | undefined) {
    this.#command = command;
  }

  arm(repository: string): void {
    this.#due.add(repository);
    if (this.#shell || !this.#command) return;
    const { words, env } = this.#command;
    // The shell pushes when its input closes, unless `disarm` has sent it a line first.
    this.#shell = spawn("sh", ["-c", 'read -r line || exec "$@"', "sh", ...words], {
      env,
      cwd: "/",
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // Without a shell, the server's own push at exit is all there is.
    this.#shell.on("error", () => {}).unref();
    (this.#shell.stdin?.on("error", () => {}) as Socket | undefined)?.unref?.();
  }

  disarm(repository: string): void {
    this.#due.delete(repository);
    if (this.#due.size) return;
    this.#shell?.stdin?.end("\n");
    this.#shell = undefined;
  }
}
