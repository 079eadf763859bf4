import { timingSafeEqual } from "node:crypto";
import { invalid } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import type { Settings } from "../../settings/settings.ts";
import type { TeamRecord, TeamRegistry } from "../../teams/registry.ts";

/** What a request may do. `open` is the store's owner: who has the automatic key, or anyone under --no-auth. */
export interface Access {
  role: "open" | "member" | "admin";
  team?: string;
  folder?: string;
  readOnly: boolean;
  keyHash: string;
  /** The key is short, so nothing may be stored that would confirm a guess at it. */
  isGuessable?: boolean;
  /** The request came with an OAuth token. */
  isClient?: boolean;
}

/** A key this long is assumed to be unguessable, and is never throttled. */
export const STRONG_KEY_LENGTH = 32;

export const OPEN: Access = { role: "open", readOnly: false, keyHash: "" };

export function equalInConstantTime(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}

/** The keys that people chose: those the server was started with, and the teams'. It sees only their hashes. */
export class Keys {
  readonly #own: Access[];
  readonly #registry: TeamRegistry | undefined;

  constructor({ apiKey, readOnlyKey, adminApiKey }: Settings, registry?: TeamRegistry) {
    if (!registry && readOnlyKey && (!apiKey || apiKey === readOnlyKey))
      throw invalid("A read-only key needs a different full key; set INKWELL_API_KEY too.");
    const own = (key: string | undefined, role: Access["role"], readOnly = false) =>
      key?.trim()
        ? [
            {
              role,
              readOnly,
              keyHash: sha256(key.trim()),
              isGuessable: key.trim().length < STRONG_KEY_LENGTH,
            },
          ]
        : [];
    this.#registry = registry;
    this.#own = registry
      ? own(adminApiKey, "admin")
      : [...own(apiKey, "member"), ...own(readOnlyKey, "member", true)];
  }

  get areSet(): boolean {
    return this.#own.length > 0 || this.#registry !== undefined;
  }

  /** A signing secret that every replica has and that is not in the database. */
  get pepper(): string {
    return this.#own[0]?.keyHash ?? "";
  }

  async withHash(hash: string): Promise<Access | "revoked" | undefined> {
    const own = this.#own.find(({ keyHash }) => equalInConstantTime(keyHash, hash));
    if (own) return own;
    const team = await this.#registry?.withKeyHash(hash);
    return team?.revoked_at ? "revoked" : accessesTo(team).find(({ keyHash }) => keyHash === hash);
  }

  /** The valid keys of a team, or the server's own. */
  async of(team: string | undefined): Promise<Access[]> {
    return team ? accessesTo(await this.#registry?.named(team)) : this.#own;
  }

  /** The keys that a revoked team had, to tell their holders why they are refused. */
  async revokedOf(team: string | undefined): Promise<Access[]> {
    const record = team ? await this.#registry?.named(team) : undefined;
    return record?.revoked_at ? accessesTo({ ...record, revoked_at: null }) : [];
  }

  async isStillValid({ team, keyHash }: Access): Promise<boolean> {
    return !team || (await this.of(team)).some((valid) => valid.keyHash === keyHash);
  }
}

function accessesTo(team: TeamRecord | undefined): Access[] {
  if (!team || team.revoked_at) return [];
  const member = { role: "member", team: team.name, folder: team.folder } as const;
  return [
    { ...member, readOnly: false, keyHash: team.key_hash },
    ...(team.read_only_key_hash ? [{ ...member, readOnly: true, keyHash: team.read_only_key_hash }] : []),
  ];
}
