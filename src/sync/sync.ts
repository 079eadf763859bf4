import { later } from "../base/async.ts";
import { InkwellError, ioError } from "../base/errors.ts";
import { sparse } from "../base/sparse.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { interleaved, type Version } from "../knowledge/read/index.ts";
import type { CloneCopy } from "../store/clone-copies.ts";
import { rootOf } from "../store/root.ts";
import { type Adoption, adopt } from "./adopt.ts";
import type { Direction, Tally } from "./exchange.ts";
import { ExitPush, type PushCommand } from "./exit-push.ts";
import { type Health, healthOf, orphanedClones } from "./health.ts";
import type { Location } from "./locations.ts";
import { failureText, Repository } from "./repository.ts";
import { restoreCopy } from "./restore-copy.ts";
import type { Route } from "./routing.ts";
import type { SharedFolder } from "./shared-folder.ts";
import { type CommitVersion, commitVersions, recentVersions, versionAt } from "./versions.ts";

// A delay that lets the MCP handshake go first.
const FIRST_EXCHANGE_MS = 50;
const LISTED_WARNINGS = 20;

export class Sync {
  readonly routes: Route[];
  readonly #repositories: Map<string, Repository>;
  readonly #timers = new Map<Repository, NodeJS.Timeout>();
  /** Counts since the last `run`, so that its caller also hears of conflicts in background syncs. */
  readonly #tally: Tally = { pulled: 0, pushed: 0, conflicts: 0 };
  readonly #knowledge: Knowledge;
  #closed = false;

  constructor(knowledge: Knowledge, locations: Location[], routes: Route[], pushCommand?: PushCommand) {
    this.routes = routes;
    this.#knowledge = knowledge;
    const exitPush = new ExitPush(knowledge.options.longLived ? pushCommand : undefined);
    this.#repositories = new Map(
      locations.map((location) => [location.name, new Repository(location, knowledge, exitPush)]),
    );
    knowledge.onChange((change) => this.#repositories.get(rootOf(change.key).name)?.changed(change));
  }

  /** Takes in a backup's `copies`. A server then syncs, and again every `intervalSeconds` unless that is 0. */
  async start(copies: [repository: string, CloneCopy][], intervalSeconds: number): Promise<void> {
    for (const [name, repository] of this.#repositories) {
      for (const [, copy] of copies.filter(([of]) => of === name))
        await repository
          .shared()
          .then((shared) => restoreCopy(shared, copy))
          .catch((error) => {
            throw ioError(`The backup's ${copy.folder} could not be restored. ${failureText(error)}`);
          });
      if (this.#knowledge.options.longLived)
        this.#schedule(repository, FIRST_EXCHANGE_MS, intervalSeconds * 1000);
    }
  }

  /** One repository's failure does not stop the others. */
  async run(direction: Direction): Promise<Tally & { warnings?: string[] }> {
    const failures: string[] = [];
    const held = await Promise.all(
      [...this.#repositories].map(([name, repository]) =>
        repository.exchange(direction, this.#tally).catch((error) => {
          failures.push(`Sync with ${name} failed. ${failureText(error)}`);
          return [];
        }),
      ),
    );
    const warnings = [...(await Array.fromAsync(orphanedClones(this.#knowledge))), ...held.flat()];
    const result = { ...this.#tally, ...sparse({ warnings: warnings.slice(0, LISTED_WARNINGS) }) };
    Object.assign(this.#tally, { pulled: 0, pushed: 0, conflicts: 0 });
    if (failures.length) throw new InkwellError("io", failures.join(" "), result);
    return result;
  }

  /** Moves the local entries that `planAdoption` listed. */
  async adopt(moves: Adoption[]): Promise<void> {
    for (const [name, repository] of this.#repositories)
      await adopt(
        await repository.shared(),
        moves.filter(({ repo }) => repo === name),
      );
  }

  async health(): Promise<Record<string, Health>> {
    const all = [...this.#repositories].map(async ([name, repository]) => [name, await healthOf(repository)]);
    return Object.fromEntries(await Promise.all(all));
  }

  /** The commits that changed an entry and, if `wanted` names any other commit, the entry as of that. */
  versions(id: string, wanted?: string): Promise<(Version & Partial<CommitVersion>)[]> {
    return this.#fromEach(async (shared) => {
      const versions = await commitVersions(shared, id);
      const isListed = !wanted || versions.some(({ version }) => version.startsWith(wanted));
      const other = isListed ? undefined : await versionAt(shared, versions, wanted);
      return other ? [...versions, other] : versions;
    });
  }

  recentVersions(limit: number): Promise<CommitVersion[]> {
    return this.#fromEach((shared) => recentVersions(shared, limit));
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all(this.#repositories.values().map((repository) => repository.close()));
  }

  #schedule(repository: Repository, delay: number, interval: number): void {
    const timer = later(delay, async () => {
      await repository.exchange("both", this.#tally).then(
        (held) => repository.reportHeld(held),
        (error) => repository.report(error),
      );
      if (interval && !this.#closed) this.#schedule(repository, interval, interval);
    });
    this.#timers.set(repository, timer);
  }

  /** Merges the versions of all repositories. A git failure is only logged: local history still works. */
  async #fromEach<T extends Version>(read: (shared: SharedFolder) => Promise<T[]>): Promise<T[]> {
    const all = this.#repositories.values().map((repository) =>
      repository
        .shared()
        .then(read)
        .catch((error) => {
          repository.report(error);
          return [];
        }),
    );
    return (await Promise.all(all)).reduce((merged, versions) => interleaved(merged, versions), []);
  }
}
