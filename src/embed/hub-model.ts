import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Progress, sleep } from "../base/async.ts";
import { messageOf, systemCode } from "../base/errors.ts";
import type { Log } from "../base/log.ts";
import { type Embed, type EmbedOptions, NotReady } from "./embedder.ts";
import { embedFromFolder } from "./folder-model.ts";
import { type HubAccess, HubRepository } from "./hub.ts";
import { NoModel, specOf } from "./layout.ts";
import type { ModelRecord } from "./model-record.ts";

export interface HubModelOptions extends HubAccess {
  name: string;
  revision: string;
  /** Shared by the user's processes. */
  cacheFolder: string;
  record: ModelRecord;
  /** A lock between processes, at this path. */
  lockAt(path: string): { tryAcquire(): (() => void) | undefined };
  /** Whether a query waits for the download, or fails at once. */
  patient: boolean;
  progress?: Progress;
  log?: Log;
}

const COMPLETE = ".complete";
const POLL_MS = 250;
const LOG_EVERY_MS = 5000;

/**
 * A model from a hub, downloaded on first use. The store pins the commit that it first saw,
 * as a lockfile does, so that one name always gives the same vectors.
 */
export class HubModel {
  readonly #options: HubModelOptions;
  readonly #home: string;
  #embed: Embed | undefined;
  #download: Promise<string> | undefined;
  #status: string;
  #failure: string | undefined;
  #nextLog = 0;

  constructor(options: HubModelOptions) {
    this.#options = options;
    this.#home = join(options.cacheFolder, options.name.replace("/", "--"));
    this.#status = `${options.name} is being downloaded`;
  }

  async embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
    if (!this.#embed) {
      const folder = this.#completeFolder() ?? (await this.#awaitDownload(options.urgent));
      this.#embed ??= embedFromFolder(this.#options.name, folder);
    }
    return this.#embed(texts, options);
  }

  #awaitDownload(urgent: boolean): Promise<string> {
    this.#download ??= this.#fetchAlone().catch((error) => {
      this.#download = undefined;
      const remedy = systemCode(error) ? "; make room there, or set XDG_CACHE_HOME to a writable folder" : "";
      this.#failure = messageOf(error) + remedy;
      throw new Error(this.#failure);
    });
    if (!urgent || this.#options.patient) return this.#download;
    // Its failure is kept in `#failure`, for the next query.
    this.#download.catch(() => {});
    throw this.#failure ? new Error(this.#failure) : new NotReady(this.#status, POLL_MS);
  }

  /** One process downloads; the others wait, and take over if it dies. */
  async #fetchAlone(): Promise<string> {
    const { name, lockAt } = this.#options;
    mkdirSync(this.#home, { recursive: true, mode: 0o700 });
    const lock = lockAt(join(this.#home, "lock"));
    for (; ; await sleep(POLL_MS)) {
      const release = lock.tryAcquire();
      if (!release) {
        this.#tell(`${name} is being downloaded by another process`);
        continue;
      }
      try {
        return this.#completeFolder() ?? (await this.#fetch());
      } finally {
        release();
      }
    }
  }

  async #fetch(): Promise<string> {
    const { name, revision, endpoint, record, log } = this.#options;
    const hub = new HubRepository(name, this.#options);
    const commit = this.#knownCommit() ?? (await hub.commitOf(revision)) ?? revision;
    const folder = this.#folderOf(commit);
    const obtain = async (path: string) =>
      existsSync(join(folder, path)) ||
      hub.download(commit, path, join(folder, path), (done, total) => this.#report(path, done, total));
    await specOf(name, { folder, obtain }).catch((error) => {
      if (existsSync(folder) || !(error instanceof NoModel)) throw error;
      throw new Error(
        `${endpoint} has no model ${name} at ${commit}; check the name, or pass a folder's full path`,
      );
    });
    writeFileSync(join(folder, COMPLETE), "");
    if (!existsSync(this.#refFile())) writeFileSync(this.#refFile(), commit);
    record.update({ commit });
    log?.("info", `${name} has been downloaded`, { folder });
    return folder;
  }

  #completeFolder(): string | undefined {
    const { record } = this.#options;
    const commit = this.#knownCommit();
    if (!commit || !existsSync(join(this.#folderOf(commit), COMPLETE))) return undefined;
    if (!record.read().commit) record.update({ commit });
    return this.#folderOf(commit);
  }

  #knownCommit(): string | undefined {
    const ref = this.#refFile();
    return (
      this.#options.record.read().commit ?? ((existsSync(ref) && readFileSync(ref, "utf8")) || undefined)
    );
  }

  #refFile(): string {
    return join(this.#home, `${encodeURIComponent(this.#options.revision)}.ref`);
  }

  #folderOf(commit: string): string {
    return join(this.#home, `at-${encodeURIComponent(commit)}`);
  }

  #report(path: string, done: number, total: number): void {
    const [megabytes, of] = [Math.floor(done / 1e6), Math.floor(total / 1e6)];
    this.#failure = undefined;
    this.#options.progress?.(`Downloading ${path} (MB)`, megabytes, of);
    const amount = of ? `, ${megabytes} of ${of} MB` : "";
    this.#tell(`${this.#options.name} is being downloaded (${path}${amount})`);
  }

  #tell(status: string): void {
    this.#status = status;
    if (Date.now() < this.#nextLog) return;
    this.#nextLog = Date.now() + LOG_EVERY_MS;
    this.#options.log?.("info", status);
  }
}
