import { join } from "node:path";
import { inSlices } from "../../base/async.ts";
import { readCacheFile, writeCacheFile } from "../../base/cache-file.ts";
import { VERSION } from "../../base/version.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Layout } from "../../store/layout.ts";
import type { Catalog } from "../catalog/index.ts";
import type { Withheld } from "./withheld.ts";

// Raise the number whenever a file would parse to a different `Entry`.
const FORMAT = `inkwell ${VERSION} catalog 20`;
// In chunks, since no runtime holds a string of much over 500 MB.
const CHUNK_CHARACTERS = 2_000_000;

// The first part is `catalog.departed`. Then each chunk has three parts: its entries as JSON, with lengths in
// place of bodies; the bodies' encoding; and the bodies joined, which load ten times faster than JSON.
type Stored = Omit<Entry, "body"> & { body: number | string };

const pathOf = (layout: Layout) => join(layout.index, "catalog.bin");
const formatOf = ({ isVault, entries }: Layout) => (isVault ? `${FORMAT} ${entries}` : FORMAT);

/** Does nothing if there is no usable snapshot. */
export async function loadSnapshot(layout: Layout, catalog: Catalog, withheld?: Withheld): Promise<void> {
  const [departed, ...parts] = readCacheFile(pathOf(layout), formatOf(layout)) ?? [];
  for (const [id, record] of JSON.parse(departed?.toString() ?? "[]")) catalog.departed.set(id, record);
  while (parts.length > 0) {
    const [entries, encoding, bodies] = parts.splice(0, 3) as [Buffer, Buffer, Buffer];
    const text = bodies.toString(encoding.toString() as BufferEncoding);
    let at = 0;
    await inSlices(JSON.parse(entries.toString()) as Stored[], (entry) => {
      const start = at;
      at += entry.body as number;
      entry.body = text.slice(start, at);
      if (!withheld?.takes(entry as Entry)) catalog.set(entry as Entry);
    });
  }
}

export function saveSnapshot(layout: Layout, catalog: Catalog): void {
  writeCacheFile(pathOf(layout), formatOf(layout), partsOf(catalog));
}

function* partsOf(catalog: Catalog): Generator<string | Buffer> {
  yield JSON.stringify([...catalog.departed]);
  // Grouped by encoding, because one wide character doubles the memory of the whole string that holds it.
  const groups = Map.groupBy(catalog.all(), ({ body }) =>
    /[\u0100-\uffff]/.test(body) ? "utf16le" : "latin1",
  );
  for (const [encoding, entries] of groups) {
    for (const chunk of chunksOf(entries)) {
      yield JSON.stringify(chunk.map((entry): Stored => ({ ...entry, body: entry.body.length })));
      yield encoding;
      yield Buffer.from(chunk.map(({ body }) => body).join(""), encoding);
    }
  }
}

function* chunksOf(entries: Entry[]): Generator<Entry[]> {
  let start = 0;
  let size = 0;
  for (const [i, { body }] of entries.entries()) {
    size += body.length + 300;
    if (size < CHUNK_CHARACTERS && i < entries.length - 1) continue;
    yield entries.slice(start, i + 1);
    [start, size] = [i + 1, 0];
  }
}
