import { join } from "node:path";
import { ignoring } from "../../base/errors.ts";
import { removePath } from "../../base/held-files.ts";
import { gitSaid } from "../../git/failure.ts";
import { gitText } from "../../git/run.ts";
import { CLONED_BY_INKWELL, type Clone, configAt } from "./clone.ts";

/** The remote branch that a local branch syncs with. */
export interface Upstream {
  local: string;
  remote: string;
  url: string;
  branch: string;
  /** The remote-tracking ref. */
  tracking: string;
}

export interface Branches {
  branches: string[];
  /** The default branch; undefined if the remote is empty. */
  main: string | undefined;
}

/** Reads the upstream from the git config alone; undefined if the clone has no remote. */
export function upstreamOf(config: Map<string, string>, local: string): Upstream | undefined {
  const remotes = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const named = config.get(`branch.${local}.remote`);
  const remote = [named, "origin", remotes[0]].find((name) => name && remotes.includes(name));
  if (!remote) return undefined;
  const set = remote === named ? config.get(`branch.${local}.merge`)?.replace("refs/heads/", "") : undefined;
  const branch = set ?? local;
  const url = config.get(`remote.${remote}.url`) ?? "";
  return { local, remote, url, branch, tracking: `refs/remotes/${remote}/${branch}` };
}

/** Configures the remote and upstream branch if that is still to do. Call it with the network lock. */
export async function connect(
  clone: Clone,
  url: string | undefined,
  network: AbortSignal,
): Promise<Upstream | undefined> {
  const [config, local] = await Promise.all([configAt(clone.path), clone.branch()]);
  const upstream = upstreamOf(config, local);
  const isOurClone = config.has(CLONED_BY_INKWELL);
  const configure = async (...commands: string[][]) => {
    const locked = ["config", "HEAD", "packed-refs", `refs/heads/${local}`];
    await clone.localLock.run(network, async () => {
      for (const args of commands) await clone.mutate(locked, args);
    });
    return connect(clone, undefined, network);
  };
  if (url && !upstream) return configure(["remote", "add", "--", "origin", url]);
  // The URL changes when the token in it is renewed.
  if (url && upstream && isOurClone && upstream.url !== url)
    return configure(["remote", "set-url", "--", upstream.remote, url]);
  const hasUpstream = config.keys().some((key) => /^branch\..+\.merge$/.test(key));
  if (!upstream || !isOurClone || hasUpstream) return upstream;

  const branch = await defaultBranch(clone, upstream, network);
  return configure(
    ...(branch === local ? [] : [["branch", "-m", "--", branch]]),
    ["config", `branch.${branch}.remote`, upstream.remote],
    ["config", `branch.${branch}.merge`, `refs/heads/${branch}`],
  );
}

/** The remote's branches, and the one that `git clone` would check out. */
export async function listBranches(
  clone: Clone,
  upstream: Upstream,
  network: AbortSignal,
): Promise<Branches> {
  const { remote, branch } = upstream;
  const listed = await clone.text(["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"], {
    network,
  });
  const branches = [...listed.matchAll(/^[0-9a-f]+\trefs\/heads\/(\S+)$/gm)].map(
    ([, name]) => name as string,
  );
  const named = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed)?.[1];
  // The remote's HEAD may point to a branch that does not exist.
  return { branches, main: named ?? [branch, "main"].find((name) => branches.includes(name)) ?? branches[0] };
}

async function defaultBranch(clone: Clone, upstream: Upstream, network: AbortSignal): Promise<string> {
  const { main } = await listBranches(clone, upstream, network);
  if (main) return main;
  // Only `git clone` reveals the default branch of an empty remote.
  const folder = join(clone.stateFolder, `empty-${crypto.randomUUID()}`);
  try {
    await clone.run(["clone", "--bare", "--template=", "--", upstream.url, folder], { network });
    return await gitText(clone.stateFolder, ["--git-dir", folder, "symbolic-ref", "--short", "HEAD"]);
  } finally {
    removePath(folder, { recursive: true, force: true });
  }
}

/** The newest commit of the remote's branch; none if the remote has no such branch yet. */
export async function fetchBranch(
  clone: Clone,
  upstream: Upstream,
  network: AbortSignal,
): Promise<string | undefined> {
  const { remote, branch, tracking } = upstream;
  const flags = ["--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  const args = ["fetch", ...flags, "--", remote, `+refs/heads/${branch}:${tracking}`];
  const fetched = await clone
    .mutate([tracking], args, { network })
    .catch(ignoring(gitSaid(/couldn't find remote ref/i)));
  return fetched && clone.commitOf(tracking);
}

/** Never force-pushes. */
export async function pushCommit(
  clone: Clone,
  upstream: Upstream,
  commit: string,
  network: AbortSignal,
): Promise<void> {
  const { remote, branch, tracking } = upstream;
  const flags = ["--progress", "--no-follow-tags", "--recurse-submodules=no"];
  await clone.mutate([tracking], ["push", ...flags, "--", remote, `${commit}:refs/heads/${branch}`], {
    network,
  });
}

/** Whether a push failed because someone else pushed first. */
export const lostPushRace = gitSaid(
  /fetch first|non-fast-forward|failed to (?:update ref|lock)|cannot lock ref|incorrect old value|already exists/,
);
