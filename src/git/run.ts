import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { attempt, ioError, isError } from "../base/errors.ts";
import { GitFailure } from "./failure.ts";

export interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Set for a command that talks to the remote; aborting it kills the command. */
  network?: AbortSignal;
}

// These are idle timeouts: a large fetch may take as long as it needs while it reports progress.
const NETWORK_TIMEOUT_S = 20;
export const LOCAL_TIMEOUT_S = 120;
const KEPT_STDERR = 8000;
const GIT_MISSING = "Git is not on the PATH, and sync and code checks need it; install it.";

/** Set when Inkwell runs inside a git hook; they would point git at another repository. */
const INHERITED =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|\w*OBJECT_DIR\w*|\w+_PATHSPECS)$/;
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  // Git's own timeout still applies if this process is killed.
  GIT_HTTP_LOW_SPEED_LIMIT: "1",
  GIT_HTTP_LOW_SPEED_TIME: String(3 * NETWORK_TIMEOUT_S),
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  LC_ALL: "C",
};

/** In a partial clone git would fetch what it lacks, and reading must send nothing anywhere. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

/** Runs git in `folder`, with no shell and no prompts, and returns its stdout. */
export function runGit(folder: string, args: string[], options: RunOptions = {}): Promise<Buffer> {
  const { input, network } = options;
  const seconds = network ? NETWORK_TIMEOUT_S : LOCAL_TIMEOUT_S;

  return new Promise((resolve, reject) => {
    network?.throwIfAborted();
    const child = startGit(folder, args, options.env);
    const stdout: Buffer[] = [];
    let stderr = "";
    const settle = (error?: unknown) => {
      clearTimeout(timer);
      network?.removeEventListener("abort", abort);
      if (error) reject(error);
      else resolve(Buffer.concat(stdout));
    };
    const stop = (error: unknown) => {
      end(child);
      settle(error);
    };
    const abort = () => stop(network?.reason);
    const timer = setTimeout(
      () => stop(new GitFailure(args, null, `fatal: timed out after ${seconds} seconds`)),
      seconds * 1000,
    );
    const finish = () =>
      settle(child.exitCode === 0 ? undefined : new GitFailure(args, child.exitCode, stderr));

    network?.addEventListener("abort", abort);
    child.on("error", (error) => settle(startFailure(error)));
    child.on("close", finish);
    // A persistent ssh connection keeps the pipes open after git has exited.
    if (network) child.on("exit", () => setTimeout(finish, 500).unref());
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-KEPT_STDERR);
      if (child.exitCode === null) timer.refresh();
    });
    // Ignore a broken pipe: a failing git stops reading, and its exit status reports why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function envFor(folder: string, env?: Record<string, string>) {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED.test(name));
  return {
    ...Object.fromEntries(inherited),
    ...UNATTENDED,
    ...env,
    GIT_CEILING_DIRECTORIES: dirname(folder),
  };
}

/** Whether any commit has had a file below `path`. It blocks, so it gives up after a second, and says no. */
export function hasEverTracked(checkout: string, path: string): boolean {
  const args = ["-C", checkout, "rev-list", "-1", "--all", "--", `${path.replace(/[*?[\\]/g, "\\$&")}/*`];
  const env = envFor(checkout, { ...OFFLINE, GIT_LITERAL_PATHSPECS: "0" });
  return Boolean(spawnSync("git", args, { env, timeout: 1000, windowsHide: true }).stdout?.length);
}

export function startGit(folder: string, args: string[], env?: Record<string, string>) {
  return spawn("git", ["-C", folder, ...args], {
    env: envFor(folder, env),
    // In a new session ssh has no terminal to prompt on, and one signal kills git's helpers too.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
}

export const startFailure = (error: unknown) => (isError(error, "ENOENT") ? ioError(GIT_MISSING) : error);

/** On SIGTERM git removes its own lock files. If it has exited already, macOS may say EPERM. */
export function end(child: ChildProcess): void {
  const group = process.platform !== "win32" && child.pid;
  attempt(() => (group ? process.kill(-group, "SIGTERM") : child.kill()), ["ESRCH", "EPERM"]);
}

/** The output of `runGit` as text, without its last line end. */
export async function gitText(folder: string, args: string[], options?: RunOptions): Promise<string> {
  return (await runGit(folder, args, options)).toString().trimEnd();
}
