import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { CurrentProject } from "./caller.ts";

/** The current project of someone in `folder`: `name` if given, else the git repository. It needs no git. */
export function currentProjectAt(folder: string, name?: string): CurrentProject | undefined {
  const start = realOrGiven(resolve(folder));
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const common = commonGitFolder(checkout);
    if (common) {
      if (name) return { name, checkout, folder: start };
      const mainCheckout = basename(common) === ".git" ? dirname(common) : common;
      const origin = originOf(textOf(join(common, "config")));
      return {
        name: (origin && remoteKey(origin)) ?? localOrigin(origin) ?? mainCheckout,
        mainCheckout,
        checkout,
        folder: start,
      };
    }
    if (checkout === dirname(checkout)) return name ? { name } : undefined;
  }
}

/** Lower-case `host/path` without credentials, port or `.git`; none if it is no remote address. */
export function remoteKey(url: string): string | undefined {
  const [, host, path] =
    /^(?!file:)[a-z][a-z+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.+)$/i.exec(url) ??
    /^(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)(.+)$/.exec(url) ??
    [];
  const steps = path?.split("/").filter(Boolean).join("/");
  return host && steps ? `${host}/${steps.replace(/\.git$/i, "")}`.toLowerCase() : undefined;
}

/** A clone of a folder on this machine is the same project as that folder. */
function localOrigin(origin: string | undefined): string | undefined {
  const path = origin?.replace(/^file:\/\//, "");
  if (!path || resolve(path) !== path.replace(/\/$/, "")) return undefined;
  const real = realOrGiven(path).replace(/\/\.git$/, "");
  const further = originOf(textOf(join(real, ".git", "config")));
  return (further && remoteKey(further)) ?? real;
}

/** The `.git` folder that all worktrees of this checkout share. */
function commonGitFolder(checkout: string): string | undefined {
  const dotGit = join(checkout, ".git");
  const pointer = /^gitdir: (.+)$/m.exec(textOf(dotGit))?.[1];
  const own = pointer ? resolve(checkout, pointer.trim()) : dotGit;
  if (!textOf(join(own, "HEAD"))) return undefined;
  return realOrGiven(resolve(own, textOf(join(own, "commondir")).trim()));
}

function originOf(config: string): string | undefined {
  const section = /^\s*\[remote\s+"origin"\]([\s\S]*?)(?=^\s*\[|(?![\s\S]))/im.exec(config)?.[1];
  return /^\s*url\s*=\s*"?([^"\r\n]*[^"\s])/im.exec(section ?? "")?.[1];
}

function textOf(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

export function realOrGiven(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
