import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { attempt } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { renamePath } from "../../base/held-files.ts";
import { parseJson } from "../../base/json.ts";
import { DurableWriter, syncToDisk } from "../../store/durable.ts";

export const LIFETIME_SECONDS = { code: 300, access: 3600, refresh: 30 * 86_400 };
export type Kind = keyof typeof LIFETIME_SECONDS;

const TOKEN = /^inkwell_(code|access|refresh)_([0-9a-f]{32})_[\w-]{43}$/;
const ENDED = "ended";
const FILES_A_GRANT = 100;

export const kindOf = (token: string) => TOKEN.exec(token)?.[1] as Kind | undefined;

/** A token of the same grant as `earlier`, or of a new one. A grant is all that follows from one consent. */
export function newToken(kind: Kind, earlier = ""): string {
  const grant = TOKEN.exec(earlier)?.[2] ?? randomBytes(16).toString("hex");
  return `inkwell_${kind}_${grant}_${randomBytes(32).toString("base64url")}`;
}

/**
 * A folder for each grant, with a file for each of its tokens, named by the token's hash. Files serve every
 * backend: replicas share the volume, and only one of them can win a rename.
 */
export class TokenFiles<Content> {
  readonly #folder: string;
  readonly #writer: DurableWriter;

  constructor(folder: string) {
    this.#folder = folder;
    // The store never sweeps temporary files in this folder, so the writer needs no lock.
    this.#writer = new DurableWriter(folder);
  }

  async add(token: string, content: Content): Promise<void> {
    const path = this.#pathOf(token);
    await this.#writer.write(path, Buffer.from(`${JSON.stringify(content)}\n`), { isPrivate: true });
    const files = (await newestFirst(dirname(path))).filter((file) => file.name !== ENDED);
    for (const old of files.slice(FILES_A_GRANT)) await rm(old.path, { force: true });
  }

  /** Finds a used token too, but none of a grant that has ended. */
  read(token: string): Content | undefined {
    const path = this.#pathOf(token);
    if (existsSync(join(dirname(path), ENDED))) return undefined;
    const read = (file: string) => attempt(() => parseJson<Content>(readFileSync(file, "utf8")), "ENOENT");
    return read(path) ?? read(`${path}.used`);
  }

  /** True for the first caller alone, in any process. */
  async use(token: string): Promise<boolean> {
    const path = this.#pathOf(token);
    const isFirst = attempt(() => {
      utimesSync(path, new Date(), new Date());
      renamePath(path, `${path}.used`);
      return true;
    }, "ENOENT");
    if (isFirst) await syncToDisk(dirname(path));
    return isFirst ?? false;
  }

  isUsed(token: string): boolean {
    return existsSync(`${this.#pathOf(token)}.used`);
  }

  secondsSinceUse(token: string): number {
    return (Date.now() - changedAt(`${this.#pathOf(token)}.used`)) / 1000;
  }

  /** Leaves a mark, since a deleted folder would come back with the tokens that another request is adding. */
  endGrant(token: string): Promise<void> {
    const mark = join(dirname(this.#pathOf(token)), ENDED);
    return this.#writer.write(mark, new Uint8Array(), { isPrivate: true });
  }

  /** Deletes the grants in which every token has expired. */
  async sweep(): Promise<void> {
    const oldest = Date.now() - LIFETIME_SECONDS.refresh * 1000;
    for (const { path, changed } of await newestFirst(this.#folder))
      if (changed < oldest) await rm(path, { recursive: true, force: true });
  }

  #pathOf(token: string): string {
    return join(this.#folder, TOKEN.exec(token)?.[2] ?? "", sha256(token));
  }
}

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function newestFirst(folder: string) {
  return (await readdir(folder))
    .map((name) => ({ name, path: join(folder, name), changed: changedAt(join(folder, name)) }))
    .filter(({ changed }) => changed > 0)
    .sort((a, b) => b.changed - a.changed);
}
