import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { invalid } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { words } from "../base/text.ts";
import { withoutCredentials } from "../git/failure.ts";
import type { Layout } from "../store/layout.ts";
import { realPath } from "../store/real-path.ts";
import { ENTRIES } from "./paths.ts";
import type { Route } from "./routing.ts";

export interface Location {
  name: string;
  path: string;
  /** What to clone if `path` holds no clone yet. */
  remote?: string;
}

interface SyncSettings {
  syncRepo?: string;
  syncConfig?: string;
}

/** Resolves a path against `from`, or else the working directory. */
type Expand = (path: string, from?: string) => string;

const isUrl = (text: string) => /^[^/\\]{2,}:/.test(text);

/** The repositories and routes that the settings name, checked without git and without the network. */
export async function locate(settings: SyncSettings, layout: Layout, expand: Expand) {
  const { syncRepo: repo, syncConfig: config } = settings;
  const listed = config ? (await import("./config.ts")).readConfig(config) : [];
  const besideConfig = (path: string) => expand(path, dirname(config ?? ""));
  const rules = listed.map(({ name, path, remote, project, type }): Location & Route => ({
    name,
    path: besideConfig(path),
    remote: remote ? remoteOf(remote, besideConfig) : undefined,
    project: project ?? undefined,
    type: type ?? undefined,
  }));
  if (repo) {
    const named = locationOf(remoteOf(repo, expand), layout);
    const name = rules.find(({ path }) => path === named.path)?.name;
    const isTaken = rules.some((rule) => rule.name === named.name);
    rules.push({ ...named, name: name ?? (isTaken ? `${named.name}-${shortHash(named.path)}` : named.name) });
  }

  const locations = [...Map.groupBy(rules, ({ name }) => name)].map(([name, same]): Location => {
    const [path = "", other] = new Set(same.map((rule) => rule.path));
    if (other) throw invalid(`Two repositories are named "${name}"; give each path a name of its own.`);
    return { name, path, remote: same.find(({ remote }) => remote)?.remote };
  });
  for (const location of locations) refuseUnusable(location);
  refuseOverlap([layout.entries, ...locations.map(({ path }) => join(path, ENTRIES))]);
  return { locations, routes: rules as Route[] };
}

function remoteOf(text: string, expand: Expand): string {
  if (text.startsWith("-") || /\p{Cc}/u.test(text))
    throw invalid('A repository cannot start with "-" or hold a control character; pass its URL or path.');
  return isUrl(text) ? text : expand(text);
}

/** An existing clone is used in place. A URL or a bare repository is cloned into the data folder. */
function locationOf(repo: string, layout: Layout): Location {
  const address = withoutCredentials(repo);
  const name =
    words(basename(address).replace(/\.git$/, ""))
      .join("-")
      .slice(0, 50) || "shared";
  const path = join(layout.clones, `${name}-${shortHash(address).slice(0, 8)}`);
  const isBare = existsSync(join(repo, "HEAD")) && existsSync(join(repo, "objects"));
  // A missing bare repository may be on an unmounted drive, so treat it as an offline remote.
  const isUnmounted = !existsSync(repo) && (repo.endsWith(".git") || existsSync(path));
  return isUrl(repo) || isBare || isUnmounted ? { name, path, remote: repo } : { name, path: repo };
}

function refuseUnusable({ path, remote }: Location): void {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw invalid(`${path} is not a folder; pass the path of a git clone.`);
  if (lstatSync(join(path, ENTRIES), { throwIfNoEntry: false })?.isDirectory() === false)
    throw invalid(`${join(path, ENTRIES)} is a symlink or a file; make it a folder.`);
  if (existsSync(join(path, ".git"))) return;
  if (remote && (!found || readdirSync(path).every((name) => name === ENTRIES || name === ".git"))) return;
  throw invalid(
    `${path} ${found ? "is not the top folder of a git clone" : "does not exist"}; name a clone, or a remote to clone into a new folder.`,
  );
}

function refuseOverlap(folders: string[]): void {
  const prefixes = folders.map((folder) => realPath(folder) + sep);
  for (const [i, inner] of prefixes.entries()) {
    if (prefixes.some((outer, j) => i !== j && inner.startsWith(outer)))
      throw invalid(
        `${folders[i]} would be read twice; keep each clone outside the local entries, under one name.`,
      );
  }
}
