import { join } from "node:path";
import { makeNotes, makeQueries } from "../support/corpus.ts";
import { HttpServer, PROTOCOLS } from "../support/http-server.ts";
import { median, printTable } from "../support/measure.ts";
import { KEY, serverWith, underLoad } from "./load.ts";

const ROUNDS = 3;

/** Keyword search beside an empty tool. They take turns, so that a drift in the machine hits both. */
export async function rate(scale: number): Promise<void> {
  const notes = makeNotes(5000);
  const queries = makeQueries(notes, 50_000);
  const inkwell = await serverWith(notes);
  const empty = await HttpServer.start([process.execPath, join(import.meta.dirname, "empty-tool.ts")]);
  const rows = [];
  let asked = 0;
  for (const protocol of PROTOCOLS) {
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [server, rates] of [
        [empty, theirs],
        [inkwell, ours],
      ] as const) {
        const call = server.client(KEY, protocol);
        const search = () => call("search", { query: queries[asked++ % queries.length], mode: "keyword" });
        const measured = await underLoad(2 * scale, search);
        // The first round only warms up.
        if (round > 0) rates.push(measured);
      }
    }
    rows.push([protocol, median(theirs), median(ours), median(ours) / median(theirs)]);
  }
  printTable(["protocol", "empty tool, calls/s", "keyword search, calls/s", "ratio"], rows);
  await Promise.all([inkwell.close(), empty.close()]);
}
