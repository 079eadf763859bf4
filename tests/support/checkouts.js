import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "../../src/index.ts";
import {
  afterTest,
  eventually,
  execute,
  NO_MODEL,
  openAgent,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "./inkwell.js";
import { git, repository } from "./repositories.js";

export const RETRY = `import { sleep } from "./sleep.ts";

export const MAX_ATTEMPTS = 5;

// Doubles each time.
export function retryDelay(attempt: number): number {
  const base = 100;
  return Math.min(base * 2 ** attempt, 30000);
}

export function checkStatus(status: number) {
  if (status === 429) throw new Error("Too many requests for this account");
}
`;

export const CODE = {
  "src/net/retry.ts": RETRY,
  "src/net/sleep.ts": "export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));\n",
  "src/cli.py": `def main(args):\n    """Runs it."""\n    if "--dry-run" in args:\n        return plan_only(args)\n    return 0\n`,
  "config/db.yml": "staging:\n  port: 5433\n  pool: 20\n",
  "package.json": `${JSON.stringify({ scripts: { build: "tsc", "test:e2e": "playwright test" }, dependencies: { moment: "^2.29.0" } }, null, 2)}\n`,
  ".gitignore": "out/\n",
};

/** A checkout on `main` that holds `CODE`, with a new store. */
export function project(files = {}, origin = "https://example.com/acme/shop.git") {
  const root = repository("shop", origin, { ...CODE, ...files });
  git(root, "branch", "-M", "main");
  const data = tempFolder();
  return checkoutAt(root, ["--data-path", data, ...NO_MODEL], data);
}

/** The same, with a committed `.inkwell/`. */
export async function initialised(files) {
  const shop = project(files);
  await shop.json("init");
  shop.commit("Add Inkwell");
  return shop;
}

export const titles = async (shop) => (await shop.json("list")).entries.map(({ title }) => title);

/** The text of all the files in `.inkwell/entries/`. */
export const inRepository = (shop) => Object.values(readFiles(join(shop.root, ".inkwell/entries"))).join("");

export function teammateOf(shop) {
  const data = tempFolder();
  return checkoutAt(shop.clone().root, ["--data-path", data, ...NO_MODEL], data);
}

export function worktreeOf(shop, branch = "other") {
  const folder = join(tempFolder(), branch);
  shop.git("worktree", "add", "-q", "-b", branch, folder);
  return shop.at(folder);
}

/** Commands run in `root`, on the store that `args` name: `command` through the binary, the others in this process. */
export function checkoutAt(root, args, data, env) {
  const command = (words, options) => run([...words, ...args], { cwd: root, env, ...options });
  const json = async (...words) => {
    const { stdout, stderr } = await execute([...words, "--json", ...args], { cwd: root, env });
    if (stderr || JSON.parse(stdout).error) throw new Error(stdout + stderr);
    return JSON.parse(stdout);
  };
  return {
    root,
    args,
    data,
    command,
    json,
    git: (...words) => git(root, ...words),
    write: (files) => writeFiles(root, files),
    replace(path, from, to) {
      const text = readFileSync(join(root, path), "utf8");
      if (!text.includes(from)) throw new Error(`${path} lacks ${from}`);
      writeFileSync(join(root, path), text.replaceAll(from, to));
    },
    commit(message = "Change") {
      git(root, "add", "-A");
      git(root, "commit", "-qm", message);
    },
    note: async (title, content, ...flags) =>
      (await json("remember", title, content, "--entry-type", "note", "--force", ...flags)).id,
    marks: async () => marksIn(await json("list")),
    stored: () => readFiles(join(data, "entries")),
    at: (folder) => checkoutAt(folder, args, data, env),
    /** A clone elsewhere, with the same origin. */
    clone(...flags) {
      const folder = join(tempFolder(), "clone");
      git(root, "config", "uploadpack.allowFilter", "true");
      git(root, "clone", "-q", ...flags, `file://${root}`, folder);
      return checkoutAt(folder, args, data, env);
    },
    /** The library, in this process. */
    async memory(options) {
      const memory = await open({ dataPath: data, embeddingProvider: "none", cwd: root, ...options });
      afterTest(() => memory.close());
      const note = (title, content, more) => memory.remember({ title, content, entry_type: "note", ...more });
      return { ...memory, note };
    },
    /** An agent, as `openAgent` gives it. Its `settled` repeats a call until no check is pending. */
    async agent(options) {
      const agent = await openAgent(args, { cwd: root, env, ...options });
      const settled = (name, given) =>
        eventually(async () => {
          const result = await agent.call(name, given);
          if (result.pending_checks) throw new Error("Checks are pending.");
          return result;
        });
      return { ...agent, settled };
    },
  };
}

/** By title, for the marked entries: `gone x`, `gone x → y` and `changed x`. */
export function marksIn({ entries, results = entries }) {
  const pairs = results.map(({ title, stale, code_changed = [] }) => [
    title,
    [
      ...(stale?.because ?? []).map(
        ({ reason, title, now }) =>
          `${reason === "code" ? "gone" : reason} ${title}${now ? ` → ${now}` : ""}`,
      ),
      ...code_changed.map((ref) => `changed ${ref}`),
    ].join(", "),
  ]);
  return Object.fromEntries(pairs.filter(([, marks]) => marks));
}

/** A git that runs `script` first, for as long as it is switched on. `env` puts it on the PATH. */
export function gitThatFirst(script) {
  const folder = tempFolder();
  const flag = join(folder, "on");
  const text = `#!/bin/sh\nif [ -e ${flag} ]; then ${script}; fi\nexec ${Bun.which("git")} "$@"\n`;
  writeFileSync(join(folder, "git"), text.replaceAll("$FLAG", flag), { mode: 0o755 });
  return {
    env: { PATH: `${folder}:${process.env.PATH}` },
    on: () => writeFileSync(flag, ""),
    off: () => rmSync(flag),
  };
}

/** Its `git status` waits until it is switched off. */
export const stalledGit = () =>
  gitThatFirst('case " $* " in *" status "*) while [ -e $FLAG ]; do sleep 0.05; done;; esac');
