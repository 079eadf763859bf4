// What a store keeps of the past, in `past/`: the user's answer, and the refs that have been read. No text is there.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../base/files.ts";
import { shortHash } from "../base/hash.ts";
import { makePrivateFolder, PRIVATE_FILE } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import { presenceOfData } from "../store/data-presence.ts";
import { refuseAway } from "../store/presence.ts";

export class Choices {
  readonly #data: string;

  constructor(dataPath: string) {
    this.#data = dataPath;
  }

  /** Whether conversations may be read; undefined if the user has not been asked. */
  get consent(): boolean | undefined {
    const { conversations } = readState<{ conversations: unknown }>(this.#pathOf("consent.json"));
    return typeof conversations === "boolean" ? conversations : undefined;
  }

  set consent(conversations: boolean) {
    writeState(this.#writable("consent.json"), { conversations });
  }

  /** Whether entries that were learned beside a `--url` server are in this store. */
  get hasLearnedBesideServer(): boolean {
    return readText(this.#pathOf("beside-server.json")) !== undefined;
  }

  markLearnedBesideServer(): void {
    writeState(this.#writable("beside-server.json"), {});
  }

  /** `repository` is its key. */
  readRefs(repository: string): Set<string> {
    return new Set(readText(this.#pathOf(`read-${shortHash(repository)}.txt`))?.split(/\s+/));
  }

  markRead(repository: string, refs: string[]): void {
    if (refs.length === 0) return;
    const path = this.#writable(`read-${shortHash(repository)}.txt`);
    appendFileSync(path, `${refs.join("\n")}\n`, { mode: PRIVATE_FILE });
  }

  #pathOf(name: string): string {
    return join(this.#data, "past", name);
  }

  #writable(name: string): string {
    refuseAway(presenceOfData(this.#data));
    makePrivateFolder(this.#pathOf(""));
    return this.#pathOf(name);
  }
}
