import { join } from "node:path";
import { git, gitEnv } from "../harness/git.ts";
import { connect, execute, NO_MODEL, readFiles, tempFolder, writeFiles } from "./inkwell.js";

export { git, gitEnv };

export const hasGit = Boolean(Bun.which("git"));
if (!hasGit) console.warn("Skipping the tests that run git: it is not installed.");

/** Made of parts, so that no scanner takes this file for a leak. */
export const TOKEN = ["ghp", "R7kq2Lm9Xc4Vb8Nz1Ws6Ty3Ud5Pf0HgJa2Ke"].join("_");

export const entryText = (id, title, body, more = "") =>
  `---\nid: ${id}\ntitle: ${title}\n${more}---\n\n${body}\n`;

/** Commits these files as a person would. */
export function commitFiles(clone, files, message = "Change by hand") {
  writeFiles(clone, files);
  git(clone, "add", "--all");
  git(clone, "commit", "--message", message);
}

/** A bare repository; empty unless there are `files`. */
export function makeRemote(files, branch = "main") {
  const folder = tempFolder();
  const path = join(folder, "memory.git");
  git(folder, "init", "--bare", `--initial-branch=${branch}`, path);
  const clone = () => {
    const made = join(tempFolder(), "clone");
    git(folder, "clone", path, made);
    return made;
  };
  /** Pushes what `change` does in a fresh clone, or else these files. */
  const publish = (change) => {
    const work = clone();
    commitFiles(work, typeof change === "function" ? (change(work) ?? {}) : change);
    git(work, "push", "origin", "HEAD");
  };
  if (files) publish(files);
  return {
    path,
    clone,
    publish,
    names: () => git(path, "ls-tree", "-r", "--name-only", branch).split("\n"),
    /** Every line that was ever pushed. */
    everything: () => git(path, "log", "--all", "--patch", "-m"),
  };
}

/** Someone's store and clone, used through single commands; `serve` starts a server on them. */
export function member(name, clone, { flags = ["--sync-repo", clone], env = gitEnv(name), command } = {}) {
  const data = tempFolder();
  const args = ["--data-path", data, ...NO_MODEL, "--sync-interval", "0", ...flags];
  const attempt = async (...words) => {
    const result = await execute([...words, ...args, "--json"], { env, command });
    return { ...result, value: JSON.parse(result.stdout) };
  };
  const cli = async (...words) => {
    const { status, value } = await attempt(...words);
    if (status !== 0) throw new Error(`${words[0]} failed: ${value.error}`);
    return value;
  };
  return {
    data,
    clone,
    attempt,
    cli,
    note: (title, content, ...more) =>
      cli("remember", "--title", title, "--content", content, "--entry-type", "note", ...more),
    replace: (id, find, content) =>
      cli("edit", id, "--action", "replace_text", "--find", find, "--content", content),
    problems: async () =>
      Object.values((await cli("doctor")).sync)
        .flatMap(({ problems = [] }) => problems)
        .join("\n"),
    files: () => readFiles(join(clone, "entries")),
    status: () => git(clone, "status", "--porcelain"),
    serve: (...more) => connect([...args, ...more], { env, command }),
  };
}
