import { DatabaseSync } from "node:sqlite";
import { create, insert, search } from "@orama/orama";
import type { Note } from "../support/corpus.ts";
import { medianTime } from "../support/measure.ts";

// Stock Orama takes seconds a query in a large store.
const ORAMA_QUERIES = 15;

/** In memory and in this process, with any of the words matching and BM25 order, as Inkwell searches. */
export async function fts5Time(notes: Note[], queries: string[]): Promise<number> {
  using db = new DatabaseSync(":memory:");
  db.exec("CREATE VIRTUAL TABLE notes USING fts5(title, body, tokenize = 'porter unicode61'); BEGIN");
  const add = db.prepare("INSERT INTO notes VALUES (?, ?)");
  for (const { title, body } of notes) add.run(title, body);
  db.exec("COMMIT; INSERT INTO notes (notes) VALUES ('optimize')");
  const find = db.prepare("SELECT title, body FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10");
  return await medianTime(queries, (query) => find.all(`"${query.replaceAll(" ", '" OR "')}"`));
}

export async function stockOramaTime(notes: Note[], queries: string[]): Promise<number> {
  const db = create({ schema: { title: "string", body: "string" }, sort: { enabled: false } });
  for (const { title, body } of notes) await insert(db, { title, body });
  return medianTime(queries.slice(0, ORAMA_QUERIES), (term) => search(db, { term, limit: 10 }));
}
