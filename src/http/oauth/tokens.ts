import { createHmac } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "../../settings/settings.ts";
import { type Access, equalInConstantTime, type Keys } from "../auth/keys.ts";
import { type Kind, kindOf, TokenFiles } from "./token-files.ts";

/** What is stored of a code or token. */
interface TokenRecord {
  team?: string;
  /** The hash of the client's id. */
  client: string;
  expires_at: string;
  /** Ties the token to a key. It is an HMAC by the token, so the file alone does not help to guess a weak key. */
  seal: string;
  redirect_uri?: string;
  code_challenge?: string;
}

/** Codes and tokens, each of which stands for a key for as long as that key is valid. */
export class Tokens {
  readonly files: TokenFiles<TokenRecord>;
  readonly #keys: Keys;
  /** Without a public address the data path alone is the resource, since the port can differ at each start. */
  readonly #resource: string;

  constructor(keys: Keys, { dataPath, publicUrl }: Settings) {
    this.files = new TokenFiles(join(dataPath, "oauth"));
    this.#keys = keys;
    this.#resource = publicUrl ?? "";
  }

  add(token: string, access: Access, record: Omit<TokenRecord, "team" | "seal">): Promise<void> {
    return this.files.add(token, { ...record, team: access.team, seal: this.#seal(token, access) });
  }

  /** Nothing if it has expired, its grant has ended or its key is gone. It may have been used. */
  async find(kind: Kind, token: string): Promise<(TokenRecord & { access: Access }) | undefined> {
    const record = kindOf(token) === kind ? this.files.read(token) : undefined;
    if (!record || !(Date.parse(record.expires_at) > Date.now())) return undefined;
    const keys = await this.#keys.of(record.team);
    const access = keys.find((key) => equalInConstantTime(this.#seal(token, key), String(record.seal)));
    return access && { ...record, access };
  }

  #seal(token: string, { role, readOnly, keyHash }: Access): string {
    return createHmac("sha256", token)
      .update(JSON.stringify([this.#resource, role, readOnly, keyHash]))
      .digest("base64url");
  }
}
