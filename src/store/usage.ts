import { writeFileSync } from "node:fs";
import { later } from "../base/async.ts";
import { causeOf, IO_FAILURE, ignoring, isError, messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { sparse } from "../base/sparse.ts";
import { clip, words } from "../base/text.ts";
import { redact } from "../entry/secrets.ts";
import { appendLine, withoutLines } from "./json-lines.ts";
import type { Ledger, RecallCount, SearchFilters, UsageEvent } from "./ledger.ts";

const FLUSH_MS = 1000;

/** A hit with less than this share of the best score only fills the list. */
const LAGGARD_BELOW = 0.5;

/** The entries that an event shows to be of use. A search vouches only for the close hits of a strong match. */
export function usedBy({ kind, ids, match, laggards = [] }: UsageEvent): string[] {
  if (kind !== "search") return kind === "unhelpful" || kind === "review" ? [] : ids;
  return match === "strong" ? ids.filter((id) => !laggards.includes(id)) : [];
}

/** Records searches, recalls, deliveries and writes in the background. A failure to record never fails a call. */
export class Usage {
  readonly #ledger: Ledger;
  readonly #queryLog: string | undefined;
  readonly #log: Log;
  readonly #stillStored: () => Promise<(id: string) => boolean>;
  #unsaved: UsageEvent[] = [];
  #lastHits: string[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    ledger: Ledger,
    queryLog: string | undefined,
    log: Log,
    stillStored: () => Promise<(id: string) => boolean>,
  ) {
    this.#stillStored = stillStored;
    this.#ledger = ledger;
    this.#queryLog = queryLog;
    this.#log = log;
  }

  searched(
    query: string,
    hits: { id: string; score: number }[],
    match: string,
    filters?: SearchFilters,
  ): void {
    const least = LAGGARD_BELOW * Math.max(...hits.map(({ score }) => score));
    const laggards = hits.filter(({ score }) => score < least).map(({ id }) => id);
    this.#lastHits = hits.map(({ id }) => id);
    this.#add({
      at: Date.now(),
      kind: "search",
      query,
      ids: this.#lastHits,
      match,
      ...sparse({ laggards, filters }),
    });
  }

  recalled(id: string): void {
    this.#add({
      at: Date.now(),
      kind: "recall",
      ids: [id],
      rank: this.#lastHits.indexOf(id) + 1 || undefined,
    });
  }

  /** For entries that an agent was given without asking for them. */
  delivered(ids: string[], how: Pick<UsageEvent, "refused" | "by">): void {
    if (ids.length) this.#add({ at: Date.now(), kind: "delivery", ids: [...new Set(ids)], ...sparse(how) });
  }

  foundUnhelpful(id: string, reason?: string): void {
    this.#add({ at: Date.now(), kind: "unhelpful", ids: [id], query: reason });
  }

  wrote(id?: string): void {
    this.#add({ at: Date.now(), kind: "write", ids: id ? [id] : [] });
  }

  reviewed(id: string): void {
    this.#add({ at: Date.now(), kind: "review", ids: [id] });
  }

  async since(time: number): Promise<UsageEvent[]> {
    await this.flush();
    return (await this.#ledger.usageSince(time).catch(ignoring(IO_FAILURE))) ?? [];
  }

  async recallCounts(ids?: string[]): Promise<Map<string, RecallCount>> {
    if (!ids || this.#unsaved.some(({ kind }) => kind === "recall")) await this.flush();
    return (await this.#ledger.recallCounts(ids).catch(ignoring(IO_FAILURE))) ?? new Map();
  }

  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const events = this.#unsaved.splice(0);
    if (events.length === 0) return;
    await this.#record(events).catch((error) => {
      // A store on a read-only disk is meant to work without it.
      if (!isError(error, IO_FAILURE)) this.#log("warn", "Usage could not be recorded", causeOf(error));
    });
  }

  /** Erases the events that name the entry, and the searches made only of words from its `texts`. */
  async erase(id: string, texts: string[]): Promise<void> {
    const itsWords = new Set(texts.flatMap(words));
    const isRevealing = (query: string) => {
      const asked = words(query);
      return asked.length > 0 && asked.every((word) => itsWords.has(word));
    };
    await this.flush();
    await this.#ledger.erase(id, isRevealing);
    if (!this.#queryLog) return;
    const rest = withoutLines(
      this.#queryLog,
      (line) =>
        line.includes(JSON.stringify(id)) || isRevealing(String(parseJson<UsageEvent>(line)?.query ?? "")),
    );
    // Rewritten in place, since other processes may have it open for appending.
    if (rest) writeFileSync(this.#queryLog, rest);
  }

  async #record(events: UsageEvent[]): Promise<void> {
    const isStored = await this.#stillStored();
    // Another process may have purged a hit since, and the query may quote it.
    const queryOf = ({ query, ids }: UsageEvent) =>
      query && ids.every(isStored) ? clip(redact(query), 500) : undefined;
    await this.#ledger.recordUsage(events.map((event) => ({ ...event, query: queryOf(event) })));
  }

  #add(event: UsageEvent): void {
    this.#unsaved.push(event);
    this.#timer ??= later(FLUSH_MS, () => this.flush());
    if (!this.#queryLog || (event.kind !== "search" && event.kind !== "recall")) return;
    const { at, kind, query, ids, match, rank } = event;
    const details =
      kind === "search" ? { query: redact(query ?? ""), results: ids, match } : { id: ids[0], rank };
    try {
      appendLine(this.#queryLog, { time: new Date(at).toISOString(), tool: kind, ...details });
    } catch (error) {
      this.#log("warn", "The query log could not be written", { cause: messageOf(error) });
    }
  }
}
