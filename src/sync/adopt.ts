import { sleep } from "../base/async.ts";
import { type Entry, named } from "../entry/entry.ts";
import { byKey } from "../knowledge/catalog/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { isPersonal, obstacleInLinks } from "../knowledge/write/index.ts";
import { Root, rootOf } from "../store/root.ts";
import { secretIn } from "./commit.ts";
import { isLocal, localHubsOf } from "./hubs.ts";
import { moveEntry, sharedTwinOf } from "./move.ts";
import { inRepository, isEntryPath } from "./paths.ts";
import { isPrivate } from "./private.ts";
import { type Route, routeOf } from "./routing.ts";
import type { SharedFolder } from "./shared-folder.ts";

export interface Adoption {
  id: string;
  title: string;
  /** Under the local `entries/`. */
  path: string;
  repo: string;
}

const BATCH_SIZE = 25;

/** Plans `sync --adopt`: the local entries and hubs that the routes would share, and those that cannot move. */
export function planAdoption(knowledge: Knowledge, routes: Route[]) {
  const { catalog, files } = knowledge;
  const entries = [...catalog.all().filter(({ key }) => !rootOf(key).isInCheckout)].sort(byKey);
  const destinations = new Map<Entry, string>();
  const kept: (Omit<Adoption, "repo"> & { reason: string })[] = [];
  const seen = new Set<Entry>();
  const consider = (entry: Entry, repo: string) => {
    if (!repo || seen.has(entry)) return;
    seen.add(entry);
    const bytes = files.bytesOf(entry.key);
    if (isPrivate(bytes)) return;
    const secret = bytes && secretIn(bytes);
    const reason = secret ? `it holds what looks like ${secret}` : obstacleOf(entry);
    if (reason) kept.push({ ...named(entry), path: entry.key, reason });
    else destinations.set(entry, repo);
  };
  // A personal entry is about the user, so a project's route must not match it.
  const routed = (entry: Entry) => (isPersonal(knowledge, entry) ? { ...entry, part_of: [] } : entry);
  for (const entry of entries.filter(isLocal))
    consider(
      entry,
      rootOf(sharedTwinOf(knowledge, entry)?.key ?? "").name || routeOf(routes, catalog, routed(entry)),
    );
  // An entry that stays holds back those that link to it by name.
  for (let size = -1; size !== destinations.size; ) {
    size = destinations.size;
    for (const [entry, repo] of destinations) {
      const obstacle = obstacleInLinks(catalog, entry, Root.named(repo), destinations);
      if (obstacle && destinations.delete(entry))
        kept.push({ ...named(entry), path: entry.key, reason: `it ${obstacle}` });
    }
  }
  const byRepo = Map.groupBy(entries, (entry) => destinations.get(entry) ?? rootOf(entry.key).name);
  for (const [repo, members] of byRepo) for (const hub of localHubsOf(catalog, members)) consider(hub, repo);
  const moves = [...destinations].map(
    ([entry, repo]): Adoption => ({ ...named(entry), path: entry.key, repo }),
  );
  return { moves, kept };
}

function obstacleOf({ problem, key }: Entry): string | undefined {
  if (problem) return `line ${problem.line}: ${problem.message}`;
  return isEntryPath(inRepository(key)) ? undefined : "its file's name cannot be shared";
}

export async function adopt(shared: SharedFolder, moves: Adoption[]): Promise<void> {
  const { knowledge } = shared;
  // In batches, so that other writers can get the lock.
  for (let done = 0; done < moves.length; done += BATCH_SIZE) {
    await knowledge.write(async (transaction) => {
      for (const { path } of moves.slice(done, done + BATCH_SIZE)) {
        const entry = knowledge.catalog.byKey.get(path);
        if (entry) await moveEntry(shared, transaction, entry);
      }
    });
    knowledge.options.progress?.("Moving", Math.min(done + BATCH_SIZE, moves.length), moves.length);
    // Pause so that another process, which polls for the lock, can get it.
    if (done + BATCH_SIZE < moves.length) await sleep(5);
  }
}
