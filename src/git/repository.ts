import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { readText, statOf } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { keyOfName, remoteKey } from "./project-keys.ts";

export interface CurrentProject {
  /** A repository's key, or any name that the `project` argument takes. */
  name: string;
  /** The repository's main checkout, which a hub may have as its `resource`. */
  mainCheckout?: string;
  /** The folder that resources are relative to. Absent over HTTP, where no resource is ever opened. */
  checkout?: string;
  /** The repository's key. Set only if `--project` gave another `name`. */
  repository?: string;
  /** The caller's working folder. */
  folder?: string;
}

/** The project of a caller in `folder`: `given`, else the repository around it. It reads `.git` without running git. */
export function currentProjectAt(folder: string, given?: string): CurrentProject | undefined {
  const name = given === "." ? undefined : given;
  const start = realOrGiven(resolve(folder));
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const common = commonGitFolder(checkout);
    if (common) {
      const mainCheckout = mainCheckoutOf(common);
      const key = keyOfOrigin(originOf(common)) ?? mainCheckout;
      return { ...(name ? { name, repository: key } : { name: key, mainCheckout }), checkout, folder: start };
    }
    if (checkout === dirname(checkout)) return name ? { name } : undefined;
  }
}

/** The hash of the repository's key, which ties an entry's `anchors` to it. */
export function repositoryIdOf({ name, repository = name }: CurrentProject): string {
  return shortHash(keyOfName(repository.replace(/^git:\/\/(?=[^./]+\/)/, "")));
}

export function repositoryIdAt(checkout: string): string {
  return repositoryIdOf(currentProjectAt(checkout) ?? { name: checkout });
}

/** Changes whenever another commit is checked out. It reads git's own files, since running git takes too long. */
export function headStampOf(checkout: string): string {
  const own = ownGitFolder(checkout);
  const head = textOf(join(own, "HEAD"));
  const common = resolve(own, textOf(join(own, "commondir")).trim());
  const branch = /^ref: (.+)/.exec(head)?.[1];
  if (!branch) return head;
  const packed = () => statSync(join(common, "packed-refs"), { throwIfNoEntry: false })?.mtimeMs;
  return head + (textOf(join(common, branch)) || textOf(join(own, "reftable/tables.list")) || packed());
}

/** The folders of all the repository's worktrees, the main checkout first. */
export function worktreesOf(checkout: string): string[] {
  const common = commonGitFolder(checkout) ?? checkout;
  const linked = join(common, "worktrees");
  const pointers = (existsSync(linked) ? readdirSync(linked) : []).map((name) =>
    resolve(linked, name, textOf(join(linked, name, "gitdir")).trim()),
  );
  return [mainCheckoutOf(common), ...pointers.map((path) => dirname(path))];
}

/** A clone of a local folder is the same project as that folder, so origins are followed recursively. */
function keyOfOrigin(origin: string | undefined, hopsLeft = 8): string | undefined {
  if (!origin || hopsLeft === 0) return undefined;
  const path = origin.replace(/^file:\/\//, "");
  if (!isAbsolute(path)) return remoteKey(origin);
  const folder = realOrGiven(resolve(path));
  const common = commonGitFolder(folder) ?? folder;
  return keyOfOrigin(originOf(common), hopsLeft - 1) ?? mainCheckoutOf(common);
}

function mainCheckoutOf(common: string): string {
  return basename(common) === ".git" ? dirname(common) : common;
}

/** The `.git` folder that all worktrees of this checkout share. */
export function commonGitFolder(checkout: string): string | undefined {
  const own = ownGitFolder(checkout);
  if (!textOf(join(own, "HEAD"))) return undefined;
  return realOrGiven(resolve(own, textOf(join(own, "commondir")).trim()));
}

export function ownGitFolder(checkout: string): string {
  const dotGit = join(checkout, ".git");
  const pointer = /^gitdir: (.+)$/m.exec(textOf(dotGit))?.[1];
  return pointer ? resolve(checkout, pointer.trim()) : dotGit;
}

function originOf(gitFolder: string): string | undefined {
  const config = textOf(join(gitFolder, "config"));
  const section = /^\s*\[remote\s+"origin"\]([\s\S]*?)(?=^\s*\[|(?![\s\S]))/im.exec(config)?.[1];
  return /^\s*url\s*=\s*"?([^"\r\n]*[^"\s])/im.exec(section ?? "")?.[1];
}

function textOf(path: string): string {
  return (statOf(path)?.isFile() && readText(path)) || "";
}

export function realOrGiven(path: string): string {
  return attempt(() => realpathSync(path), isSystemError) ?? path;
}
