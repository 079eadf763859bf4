import { InkwellError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { isoSecond } from "../../base/time.ts";
import { onlyReads } from "./scopes.ts";
import type { TokenFiles } from "./token-files.ts";
import type { TokenRecord } from "./tokens.ts";

const ID_LENGTH = 12;

/** One consent, as its user sees it. A client of version 0.1 has null for what that did not store. */
export interface Connection {
  id: string;
  name: string | null;
  returns_to: string | null;
  team?: string;
  read_only: boolean | null;
  connected_at: string | null;
  /** When it last got tokens, which a client in use does every hour. */
  refreshed_at: string;
}

/** The connected clients, in a data path or through a remote server. */
export interface Connections {
  list(): Promise<{ clients: Connection[] }>;
  disconnect(id: string): Promise<{ disconnected: Connection }>;
}

export function connectionsIn(
  files: TokenFiles<TokenRecord>,
  isShown: (record: TokenRecord) => Promise<boolean>,
): Connections {
  async function all() {
    const found = [];
    for (const { grant, content, changed } of await files.grants()) {
      // A code that was never traded has connected nobody.
      if (content.code_challenge || !(await isShown(content))) continue;
      const { about, scopes, team } = content;
      const connection: Connection = {
        id: grant.slice(0, ID_LENGTH),
        name: about?.name ?? null,
        returns_to: about?.returns_to ?? null,
        team,
        read_only: scopes ? onlyReads(scopes) : null,
        connected_at: about?.connected_at ?? null,
        refreshed_at: isoSecond(changed),
      };
      found.push({ grant, connection });
    }
    // A refresh must not move a row.
    const place = ({ connected_at, id }: Connection) => `${connected_at ?? "0"} ${id}`;
    return found.sort((a, b) => (place(a.connection) < place(b.connection) ? -1 : 1));
  }

  return {
    list: async () => ({ clients: (await all()).map(({ connection }) => connection) }),
    async disconnect(id) {
      const found = (await all()).find(({ connection }) => connection.id === id);
      if (!found)
        throw new InkwellError(
          "not_found",
          `No connected client has the id "${clip(id, 40)}"; take one from the list of clients.`,
        );
      await files.endGrant(found.grant);
      return { disconnected: found.connection };
    },
  };
}
