import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { decode } from "../../entry/encoding.ts";
import { saveSnapshot } from "../catalog-snapshot.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Transaction } from "../transaction.ts";

/** Erases a deleted entry from the index, the logs and history. */
export async function eraseTraces(knowledge: Knowledge, transaction: Transaction, id: string): Promise<void> {
  const { history, usage } = knowledge;
  await transaction.tidy("erase it from the index, so delete index/", () => eraseFromIndex(knowledge));
  const texts = new Set(history.versions(id).map(({ read }) => decode(read()).text));
  await usage.erase(id, [...texts]);
  // Last, since a purge that is cut short is run again by what history knows.
  await history.erase(id);
}

async function eraseFromIndex({ options, catalog, search }: Knowledge): Promise<void> {
  const { layout, backend, embedder } = options;
  // What is not in use here would keep the text: the files of another backend, or of an older version.
  const isInUse = (name: string) =>
    (embedder && name.startsWith("vectors.db")) ||
    (backend.name === "sqlite" && name.startsWith("inkwell.db"));
  try {
    await search.update();
  } finally {
    for (const name of existsSync(layout.index) ? readdirSync(layout.index) : []) {
      if (!isInUse(name)) rmSync(join(layout.index, name), { recursive: true, force: true });
    }
  }
  saveSnapshot(layout, catalog);
  await search.eraseRemoved();
}
