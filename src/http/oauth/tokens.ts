import { createHmac } from "node:crypto";
import { join } from "node:path";
import { shortHash } from "../../base/hash.ts";
import type { Settings } from "../../settings/settings.ts";
import { type Access, equalInConstantTime, type Keys } from "../auth/keys.ts";
import { onlyReads } from "./scopes.ts";
import { type Kind, kindOf, TokenFiles } from "./token-files.ts";

/** What is stored of a code or token. Version 0.1 stored nothing from `scopes` on. */
export interface TokenRecord {
  team?: string;
  /** The hash of the client's id. */
  client: string;
  expires_at: string;
  /** Ties the token to a key. It is an HMAC by the token, so the file alone does not help to guess a weak key. */
  seal: string;
  redirect_uri?: string;
  code_challenge?: string;
  /** Without them, the token has its key's rights. */
  scopes?: string[];
  /** For the list of clients, which has no token to check a seal with. */
  about?: { name: string; returns_to?: string; connected_at?: string };
  sealed_by?: { resource: string; read_only: boolean; key_mark?: string };
}

export const tokenFilesIn = (dataPath: string) => new TokenFiles<TokenRecord>(join(dataPath, "oauth"));

const markOf = ({ keyHash, isGuessable }: Access) => (isGuessable ? undefined : shortHash(keyHash));

/** False only if the record shows that none of these keys made it. */
export function mayBeOfKeys({ sealed_by }: TokenRecord, keys: Access[]): boolean {
  return keys.some(
    (key) =>
      !sealed_by ||
      (sealed_by.read_only === key.readOnly && (!sealed_by.key_mark || sealed_by.key_mark === markOf(key))),
  );
}

/** Codes and tokens, each of which stands for a key for as long as that key is valid. */
export class Tokens {
  readonly files: TokenFiles<TokenRecord>;
  readonly #keys: Keys;
  /** Without a public address the data path alone is the resource, since the port can differ at each start. */
  readonly #resource: string;

  constructor(keys: Keys, { dataPath, publicUrl }: Settings) {
    this.files = tokenFilesIn(dataPath);
    this.#keys = keys;
    this.#resource = publicUrl ?? "";
  }

  add(token: string, key: Access, record: Omit<TokenRecord, "team" | "seal" | "sealed_by">): Promise<void> {
    return this.files.add(token, {
      ...record,
      team: key.team,
      seal: this.#seal(token, key, record.scopes),
      sealed_by: { resource: this.#resource, read_only: key.readOnly, key_mark: markOf(key) },
    });
  }

  /**
   * Nothing if it has expired, its grant has ended or its key is gone. It may have been used. `access` is what the
   * token may do, which can be less than its `key` may.
   */
  async find(
    kind: Kind,
    token: string,
  ): Promise<(TokenRecord & { key: Access; access: Access }) | undefined> {
    const record = kindOf(token) === kind ? this.files.read(token) : undefined;
    if (!record) return undefined;
    const key = (await this.#keys.of(record.team)).find((key) =>
      equalInConstantTime(this.#seal(token, key, record.scopes), String(record.seal)),
    );
    if (!key) return undefined;
    const readOnly = key.readOnly || onlyReads(record.scopes ?? []);
    return { ...record, key, access: { ...key, readOnly, isClient: true } };
  }

  /** As far as one can tell without the token. */
  async mayWork(record: TokenRecord): Promise<boolean> {
    const isHere = (record.sealed_by?.resource ?? this.#resource) === this.#resource;
    return isHere && mayBeOfKeys(record, await this.#keys.of(record.team));
  }

  /** That of a token which may do less than its key differs, so a server that knows no scopes refuses it. */
  #seal(token: string, { role, readOnly, keyHash }: Access, scopes: string[] = []): string {
    const less = onlyReads(scopes) && !readOnly ? ["read"] : [];
    return createHmac("sha256", token)
      .update(JSON.stringify([this.#resource, role, readOnly, keyHash, ...less]))
      .digest("base64url");
  }
}
