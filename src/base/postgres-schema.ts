import { ignoring, invalid } from "./errors.ts";
import type { Query } from "./postgres-session.ts";

const VERSION = 1;
const OLDEST_SERVER = 14;

// An index's rows have no foreign keys, which would cost a look-up for each of millions; a trigger deletes them.
const TABLES = `
  CREATE SCHEMA IF NOT EXISTS inkwell;
  CREATE TABLE inkwell.about AS SELECT ${VERSION} AS version, gen_random_uuid() AS identity;

  CREATE TABLE inkwell.stores (
    id uuid PRIMARY KEY, epoch uuid NOT NULL DEFAULT gen_random_uuid(), seq bigint NOT NULL DEFAULT 0,
    last_key text, unsettled boolean NOT NULL DEFAULT false
  );
  CREATE TABLE inkwell.feed (
    store uuid REFERENCES inkwell.stores ON DELETE CASCADE, seq bigint, key text NOT NULL, PRIMARY KEY (store, seq)
  );
  CREATE TABLE inkwell.usage (
    store uuid REFERENCES inkwell.stores ON DELETE CASCADE, seq bigint GENERATED ALWAYS AS IDENTITY,
    at float8 NOT NULL, event text NOT NULL, PRIMARY KEY (store, seq)
  );
  CREATE TABLE inkwell.recalls (
    store uuid REFERENCES inkwell.stores ON DELETE CASCADE, id text, count int NOT NULL, last float8 NOT NULL,
    PRIMARY KEY (store, id)
  );
  CREATE TABLE inkwell.teams (
    store uuid REFERENCES inkwell.stores ON DELETE CASCADE, name text COLLATE "C", folder text NOT NULL,
    key_hash text NOT NULL, read_only_key_hash text, created_at text NOT NULL, revoked_at text,
    PRIMARY KEY (store, name), UNIQUE (store, folder), UNIQUE (store, key_hash), UNIQUE (store, read_only_key_hash)
  );

  CREATE TABLE inkwell.indexes (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, store uuid NOT NULL REFERENCES inkwell.stores ON DELETE CASCADE,
    format text NOT NULL, used timestamptz NOT NULL DEFAULT now(),
    entries int NOT NULL DEFAULT 0, length float8 NOT NULL DEFAULT 0, UNIQUE (store, format)
  );
  CREATE TABLE inkwell.entries (
    index_id int NOT NULL, number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, key text COLLATE "C" NOT NULL,
    version text NOT NULL, length int NOT NULL, embedded boolean NOT NULL DEFAULT false, terms text NOT NULL,
    UNIQUE (index_id, key)
  );
  CREATE TABLE inkwell.postings (
    entry bigint, index_id int, count int NOT NULL, length int NOT NULL, term text COLLATE "C",
    PRIMARY KEY (index_id, term, entry) INCLUDE (count, length)
  );
  CREATE TABLE inkwell.vectors (
    entry bigint, index_id int, place int, scale real NOT NULL, embedding halfvec NOT NULL,
    PRIMARY KEY (index_id, entry, place)
  );
  CREATE FUNCTION inkwell.empty_index() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM inkwell.postings WHERE index_id = OLD.id;
    DELETE FROM inkwell.vectors WHERE index_id = OLD.id;
    DELETE FROM inkwell.entries WHERE index_id = OLD.id;
    RETURN NULL;
  END $$;
  CREATE TRIGGER empty_index AFTER DELETE ON inkwell.indexes FOR EACH ROW EXECUTE FUNCTION inkwell.empty_index();`;

/** Makes the tables unless they exist, and returns the database's identity. Call it in a transaction. */
export async function setUp(query: Query): Promise<string> {
  // Several replicas may run this at once.
  await query("SELECT pg_advisory_xact_lock(hashtextextended('inkwell set-up', 0))");
  const [found] = await query("SELECT FROM pg_tables WHERE schemaname = 'inkwell' AND tablename = 'about'");
  if (!found) {
    await requireVectors(query);
    await query(TABLES);
  }
  const [about] = await query<{ version: number; identity: string }>("SELECT * FROM inkwell.about");
  if (about?.version !== VERSION)
    throw invalid("A newer Inkwell has set up this database; upgrade this one.");
  return about.identity;
}

async function requireVectors(query: Query): Promise<void> {
  const [server] = await query<{ major: number; encoding: string; pgvector: string | null }>(`
    SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding,
      (SELECT coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = 'vector') AS pgvector`);
  if (!server?.pgvector)
    throw invalid(
      "This Postgres lacks the pgvector extension; install pgvector 0.8 or newer on the server, then try again.",
    );
  if (/^0\.[0-7]\./.test(server.pgvector))
    throw invalid(
      `pgvector ${server.pgvector} is too old; install 0.8 or newer, and run ALTER EXTENSION vector UPDATE.`,
    );
  if (server.major < OLDEST_SERVER)
    throw invalid(`Postgres ${server.major} is too old; use ${OLDEST_SERVER} or newer.`);
  if (!["UTF8", "SQL_ASCII"].includes(server.encoding))
    throw invalid(
      `The database's encoding, ${server.encoding}, cannot hold every text; create one with ENCODING 'UTF8'.`,
    );
  if (!(await query("CREATE EXTENSION IF NOT EXISTS vector").catch(ignoring("io"))))
    throw invalid(
      "This user may not turn pgvector on; have a superuser run CREATE EXTENSION vector in the database.",
    );
}
