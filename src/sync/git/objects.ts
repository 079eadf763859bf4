import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ignoring } from "../../base/errors.ts";
import { removePath } from "../../base/held-files.ts";
import { LIMITS } from "../../base/limits.ts";
import { gitSaid } from "../../git/failure.ts";
import type { TreeChange, TreeItem } from "./changes.ts";
import { type Clone, configAt } from "./clone.ts";

export type Edit = Pick<TreeChange, "path" | "after">;
type AtPath = { path: string };

export const FILE_MODE = "100644";

/** Returns blobs by oid, skipping any that is too large to be an entry. */
export async function readBlobs(
  clone: Clone,
  files: { path: string; oid: string }[],
): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (files.length === 0) return blobs;
  const paths = new Map(files.map(({ oid, path }) => [oid, path]));
  const [sizes, filtered] = await Promise.all([
    clone.text(["cat-file", "--batch-check"], { input: lines([...paths.keys()]) }),
    hasFilters(clone),
  ]);
  const small = sizes
    .split("\n")
    .map((line) => line.split(" "))
    .filter(([, type, size]) => type === "blob" && Number(size) <= LIMITS.entryBytes);
  if (filtered) {
    for (const [oid = ""] of small)
      blobs.set(oid, await clone.run(["cat-file", "--filters", `--path=${paths.get(oid)}`, oid]));
    return blobs;
  }
  const printed = await clone.run(["cat-file", "--batch", "--buffer"], {
    input: lines(small.map(([oid]) => oid)),
  });
  let at = 0;
  for (const [oid = "", , size] of small) {
    const start = printed.indexOf("\n", at) + 1;
    blobs.set(oid, printed.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

/** With a filter such as git-crypt's, a blob is not the file's bytes. */
async function hasFilters(clone: Clone): Promise<boolean> {
  return !(await clone.text(["check-attr", "filter", "--", "entries/entry.md"])).endsWith(": unspecified");
}

export async function writeBlob(clone: Clone, path: string, bytes: Buffer): Promise<TreeItem> {
  const oid = await clone.text(["hash-object", "-w", "--stdin", `--path=${path}`], { input: bytes });
  return { mode: FILE_MODE, oid };
}

/** The oids of these work tree files, in order. With `-w` git also stores the blobs. */
export async function hashFiles(clone: Clone, files: AtPath[], ...flags: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const input = lines(files.map(({ path }) => path));
  return (await clone.text(["hash-object", ...flags, "--stdin-paths"], { input })).split("\n");
}

/** Writes the tree of `base` plus `edits`. It uses a temporary index, so the user's is untouched. */
export async function writeTree(clone: Clone, base: string | undefined, edits: Edit[]): Promise<string> {
  const folder = join(clone.stateFolder, "scratch");
  removePath(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // A unique name, in case the git of a killed process is still writing to the previous index.
  const env = { GIT_INDEX_FILE: join(folder, crypto.randomUUID()) };
  if (base) await clone.run(["read-tree", base], { env });
  await clone.run(["update-index", "-z", "--index-info"], { env, input: indexInfo(edits, base) });
  return clone.text(["write-tree"], { env });
}

/** The input of `update-index -z --index-info`. `sample` is any oid; it sets the length of the null oid. */
function indexInfo(edits: Edit[], sample = ""): string {
  const none = { mode: "0", oid: "0".repeat(sample.length) };
  const ordered = edits.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)));
  return ordered.map(({ path, after = none }) => `${after.mode} ${after.oid}\t${path}\0`).join("");
}

export function setIndex(clone: Clone, edits: Edit[], commit: string): Promise<unknown> {
  return clone.mutate(["index"], ["update-index", "-z", "--index-info"], { input: indexInfo(edits, commit) });
}

export async function stageFiles(clone: Clone, files: AtPath[]): Promise<void> {
  if (files.length === 0) return;
  const args = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await clone.mutate(["index"], args, { input: files.map(({ path }) => `${path}\0`).join("") });
}

export async function writeCommit(
  clone: Clone,
  tree: string,
  parents: (string | undefined)[],
  message: string,
): Promise<string> {
  const args = ["commit-tree", ...parents.flatMap((parent) => (parent ? ["-p", parent] : [])), tree];
  const input = `${message}\n`;
  const commit = await clone
    .text(args, { input })
    .catch(ignoring(gitSaid(/identity unknown|who you are|ident name/)));
  if (commit) return commit;
  const config = await configAt(clone.path);
  const name = config.get("user.name") || process.env.USER || process.env.USERNAME || "Inkwell";
  const email = config.get("user.email") || `inkwell@${hostname()}`;
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email };
  return clone.text(args, { input, env: { ...env, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email } });
}

const lines = (items: (string | undefined)[]) => items.map((item) => `${item}\n`).join("");
