import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ignoring } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import { readState } from "../base/state-file.ts";
import { clip, plural } from "../base/text.ts";
import { GitFailure, withoutCredentials } from "../git/failure.ts";
import { runGit } from "../git/run.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { cloneCopiesIn } from "../store/clone-copies.ts";
import { rootOf } from "../store/root.ts";
import { classifyFiles } from "./commit.ts";
import { noRemote } from "./exchange.ts";
import { statusOf, type Uncommitted } from "./git/changes.ts";
import { configAt } from "./git/clone.ts";
import { upstreamOf } from "./git/remote.ts";
import { localHubsOf } from "./hubs.ts";
import { outgoingOf } from "./outgoing.ts";
import { ENTRIES, isEntryPath } from "./paths.ts";
import { heldPrivateText } from "./private.ts";
import { rewriteProblem } from "./remote-changes.ts";
import { failureText, type Outcome, outcomePath, type Repository } from "./repository.ts";
import type { SharedFolder } from "./shared-folder.ts";

const BRIEF_LOCK_MS = 5000;

export interface Health {
  path: string;
  remote?: string;
  branch?: string;
  /** Commits that the remote lacks, as of the last fetch. */
  unpushed?: number;
  last_sync?: string;
  /** Each message includes its remedy. */
  problems?: string[];
}

/** What `doctor` reports for a repository. It changes no entry and never uses the network. */
export async function healthOf(repository: Repository): Promise<Health> {
  const health: Health = { path: repository.location.path };
  const problems = new Set<string>();
  try {
    const shared = await repository.shared();
    const { failure, succeeded } = readState<Outcome>(outcomePath(shared.clone));
    if (failure) problems.add(failure);
    health.last_sync = succeeded;
    for await (const problem of examine(shared, health)) problems.add(problem);
  } catch (error) {
    problems.add(failureText(error));
  }
  return { ...health, ...sparse({ problems: [...problems] }) };
}

/** Yields problems, and fills in `health` on the way, so that an error leaves partial results. */
async function* examine(shared: SharedFolder, health: Health): AsyncGenerator<string> {
  const { clone, name, knowledge } = shared;
  const { branch, commit } = await clone.head();
  const upstream = upstreamOf(await configAt(clone.path), branch);
  Object.assign(health, { remote: upstream && withoutCredentials(upstream.url), branch });
  const theirs = upstream && (await clone.commitOf(upstream.tracking));
  const range = theirs ? `${theirs}..${commit}` : commit;
  health.unpushed = commit && range ? Number(await clone.text(["rev-list", "--count", range])) : 0;
  if (!upstream) yield noRemote(clone.path);
  else if (!theirs && health.last_sync)
    yield `The remote is empty, or has no branch ${upstream.branch} yet; the first sync after a write creates it.`;
  else if (!theirs) yield "Nothing has been fetched from the remote yet; run sync.";
  const rewrite = upstream && (await rewriteProblem(clone, upstream, commit, theirs));
  if (rewrite) yield rewrite;
  const outgoing =
    upstream && commit && health.unpushed ? await outgoingOf(shared, commit, theirs) : undefined;
  for (const { path } of outgoing?.withheld ?? []) yield heldPrivateText(shared, path);
  if (outgoing?.hasUsersWork && outgoing.hasPrivate)
    yield "Commits made by hand hold other files or a secret, so only their safe entries are pushed; do not push them yourself, since a private entry is among them.";
  else if (outgoing?.hasUsersWork)
    yield "Commits made by hand hold other files or a secret, so only their safe entries are pushed; push the rest yourself if you mean to.";
  const lock = join(clone.gitFolder, "index.lock");
  if (Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > BRIEF_LOCK_MS)
    yield `Nothing can be committed while ${lock} exists; if no git command is running, delete it.`;

  const { files } = await statusOf(clone, ["--ignored=matching"]);
  yield* (await classifyFiles(shared, files)).held;
  const own = files.filter(({ state, path }) => state === "changed" && !isEntryPath(path));
  if (own.length)
    yield `${listed(own)} uncommitted and no entry, so Inkwell leaves it alone; commit or stash it yourself.`;
  const ignored = files.filter(
    ({ state, path }) =>
      state === "ignored" && (path === `${ENTRIES}/` || isEntryPath(path.replace(/\/$/, "/x.md"))),
  );
  if (ignored.length)
    yield `${listed(ignored)} ignored by git, and so not shared; change .gitignore if it should be.`;

  for (const { folder } of cloneCopiesIn(knowledge.options.layout))
    if (knowledge.files.rootFolders.includes(join(folder, ENTRIES)))
      yield `${folder} is a backup's copy of a repository that no setting names, so it is read but not synced; pass its remote too, or copy what was never pushed into a clone and delete it.`;

  yield* orphanedClones(knowledge);

  const members = [...knowledge.catalog.all()].filter(({ key }) => rootOf(key).name === name);
  for (const { title } of localHubsOf(knowledge.catalog, members))
    yield `The project "${clip(title, 80)}" is local, but has members here; "inkwell sync --adopt" shares it.`;
}

/** Inkwell names a clone's folder after the remote's URL, so a changed URL orphans the old clone. */
export async function* orphanedClones(knowledge: Knowledge): AsyncGenerator<string> {
  const { clones } = knowledge.options.layout;
  for (const name of existsSync(clones) ? readdirSync(clones) : []) {
    const path = join(clones, name);
    if (knowledge.files.rootFolders.includes(join(path, ENTRIES))) continue;
    const count = async (...args: string[]) =>
      existsSync(join(path, ".git")) ? (await runGit(path, args)).toString().split("\n").length - 1 : 0;
    const [commits, files] =
      (await Promise.all([
        count("rev-list", "--ignore-missing", "HEAD", "--not", "--remotes"),
        count("status", "--porcelain", "--untracked-files=all", "--", ENTRIES),
      ]).catch(ignoring(GitFailure))) ?? [];
    const unpushed = [commits && plural(commits, "commit"), files && plural(files, "file")].filter(Boolean);
    if (unpushed.length)
      yield `${path} is a clone that no setting names, with ${unpushed.join(" and ")} never pushed; if its remote has moved, copy what is new in its entries/ into the clone in use, then delete it.`;
  }
}

function listed(files: Uncommitted[]): string {
  const names = files.slice(0, 5).map(({ path }) => path);
  const more = files.length > 5 ? ` and ${plural(files.length - 5, "other")}` : "";
  return `${files.length > 1 ? "Each of " : ""}${names.join(", ")}${more} is`;
}
