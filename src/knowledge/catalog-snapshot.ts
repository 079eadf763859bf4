import { join } from "node:path";
import { inSlices } from "../base/async.ts";
import { readCacheFile, writeCacheFile } from "../base/cache-file.ts";
import { VERSION } from "../base/version.ts";
import type { Entry } from "../entry/entry.ts";
import type { Layout } from "../store/layout.ts";
import type { Catalog } from "./catalog.ts";

// Raise the number whenever the same bytes would now parse to another entry.
const FORMAT = `inkwell ${VERSION} catalog 1`;
// In parts, since no runtime holds a string of much over 500 MB.
const PART_CHARACTERS = 2_000_000;

const pathOf = (layout: Layout) => join(layout.index, "catalog.bin");

/** False if there is no usable snapshot. */
export async function loadSnapshot(layout: Layout, catalog: Catalog): Promise<boolean> {
  const parts = readCacheFile(pathOf(layout), FORMAT);
  for (const part of parts ?? []) {
    await inSlices(JSON.parse(part.toString()) as Entry[], (entry) => catalog.set(entry));
  }
  return parts !== undefined;
}

export function saveSnapshot(layout: Layout, catalog: Catalog): void {
  writeCacheFile(pathOf(layout), FORMAT, partsOf(catalog));
}

function* partsOf(catalog: Catalog): Generator<string> {
  let part: Entry[] = [];
  let size = 0;
  for (const entry of catalog.all()) {
    part.push(entry);
    size += entry.body.length + 300;
    if (size < PART_CHARACTERS) continue;
    yield JSON.stringify(part);
    [part, size] = [[], 0];
  }
  yield JSON.stringify(part);
}
