import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { attempt, ignoring } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { renamePath } from "../../base/held-files.ts";
import { parseJson } from "../../base/json.ts";
import { DurableWriter, syncToDisk } from "../../store/durable.ts";

export const LIFETIME_SECONDS = { code: 300, access: 3600, refresh: 30 * 86_400 };
export type Kind = keyof typeof LIFETIME_SECONDS;

const TOKEN = /^inkwell_(code|access|refresh)_([0-9a-f]{32})_[\w-]{43}$/;
const ENDED = "ended";
const FILES_A_GRANT = 100;

export const grantOf = (token: string) => TOKEN.exec(token)?.[2] ?? "";
export const kindOf = (token: string) => TOKEN.exec(token)?.[1] as Kind | undefined;

/** A token of the same grant as `earlier`, or of a new one. A grant is all that follows from one consent. */
export function newToken(kind: Kind, earlier = ""): string {
  const grant = grantOf(earlier) || randomBytes(16).toString("hex");
  return `inkwell_${kind}_${grant}_${randomBytes(32).toString("base64url")}`;
}

/**
 * A folder for each grant, with a file for each of its tokens, named by the token's hash. Files serve every
 * backend: replicas share the volume, and only one of them can win a rename.
 */
export class TokenFiles<Content extends { expires_at: string }> {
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
    await this.#trim(grantOf(token));
  }

  /** Finds a used token too, but none that has expired or whose grant has ended. */
  read(token: string): Content | undefined {
    if (this.#hasEnded(grantOf(token))) return undefined;
    const path = this.#pathOf(token);
    return this.#unexpired(path) ?? this.#unexpired(`${path}.used`);
  }

  /** The token that lasts longest, of each grant that has not ended. */
  async grants(): Promise<{ grant: string; content: Content; changed: number }[]> {
    const found = [];
    for (const { name: grant } of await newestFirst(this.#folder)) {
      if (!/^[0-9a-f]{32}$/.test(grant) || this.#hasEnded(grant)) continue;
      const tokens = (await newestFirst(join(this.#folder, grant))).flatMap(({ path, changed }) => {
        const content = this.#unexpired(path);
        return content ? { grant, content, changed } : [];
      });
      found.push(
        ...tokens.sort((a, b) => b.content.expires_at.localeCompare(a.content.expires_at)).slice(0, 1),
      );
    }
    return found;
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
  endGrant(grant: string): Promise<void> {
    return this.#writer.write(join(this.#folder, grant, ENDED), new Uint8Array(), { isPrivate: true });
  }

  /** Deletes the grants in which every token has expired. */
  async sweep(): Promise<void> {
    const oldest = Date.now() - LIFETIME_SECONDS.refresh * 1000;
    for (const { path, changed } of await newestFirst(this.#folder))
      if (changed < oldest) await rm(path, { recursive: true, force: true });
  }

  /**
   * Used tokens show a theft, and an unused one may be that of an idle window. So the expired go first, and
   * neither kind pushes the other below half of the limit.
   */
  async #trim(grant: string): Promise<void> {
    const files = (await newestFirst(join(this.#folder, grant))).filter(({ name }) => name !== ENDED);
    if (files.length <= FILES_A_GRANT) return;
    const {
      expired = [],
      used = [],
      unused = [],
    } = Object.groupBy(files, ({ name, path }) =>
      !this.#unexpired(path) ? "expired" : name.endsWith(".used") ? "used" : "unused",
    );
    const roomBeside = (others: unknown[]) => Math.max(FILES_A_GRANT / 2, FILES_A_GRANT - others.length);
    for (const { path } of [...expired, ...used.slice(roomBeside(unused)), ...unused.slice(roomBeside(used))])
      await rm(path, { force: true });
  }

  #unexpired(path: string): Content | undefined {
    const content = attempt(() => parseJson<Content>(readFileSync(path, "utf8")), "ENOENT");
    return content && Date.parse(content.expires_at) > Date.now() ? content : undefined;
  }

  #hasEnded(grant: string): boolean {
    return existsSync(join(this.#folder, grant, ENDED));
  }

  #pathOf(token: string): string {
    return join(this.#folder, grantOf(token), sha256(token));
  }
}

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function newestFirst(folder: string) {
  return ((await readdir(folder).catch(ignoring("ENOENT"))) ?? [])
    .map((name) => ({ name, path: join(folder, name), changed: changedAt(join(folder, name)) }))
    .filter(({ changed }) => changed > 0)
    .sort((a, b) => b.changed - a.changed);
}
