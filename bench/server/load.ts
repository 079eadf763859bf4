import { join } from "node:path";
import { cacheRandomVectors, type Note, writeNotes } from "../support/corpus.ts";
import { HttpServer } from "../support/http-server.ts";
import { scratchFolder } from "../support/measure.ts";

const CLIENTS = 64;
export const KEY = crypto.randomUUID();

export function fillStore(dataPath: string, notes: Note[]): void {
  writeNotes(join(dataPath, "entries"), notes);
  cacheRandomVectors(dataPath, notes);
}

/** A server with a key and the bundled model, ready to answer. */
export async function serverWith(notes: Note[], dataPath = scratchFolder()): Promise<HttpServer> {
  fillStore(dataPath, notes);
  const server = await HttpServer.inkwell(dataPath, { INKWELL_API_KEY: KEY }, "--write-limit", "0");
  await server.client(KEY)("search", { query: "warm up" });
  return server;
}

/** Each client calls again as soon as it has its answer. Returns the calls a second. */
export async function underLoad(seconds: number, call: (n: number, client: number) => Promise<unknown>) {
  const start = performance.now();
  let calls = 0;
  const clients = Array.from({ length: CLIENTS }, async (_, client) => {
    while (performance.now() - start < seconds * 1000) await call(calls++, client);
  });
  await Promise.all(clients);
  return (calls * 1000) / (performance.now() - start);
}
