import { localDays } from "../../base/local-days.ts";
import { round } from "../../base/sparse.ts";
import { DAY_MS, isoDay, parseTime } from "../../base/time.ts";
import { dateOf, type Entry, named } from "../../entry/entry.ts";
import type { UsageEvent } from "../../store/ledger.ts";
import { usedBy } from "../../store/usage.ts";
import { isCurrent } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { matchOf, openQuestions } from "./open-questions.ts";
import { unhelpfulEntries } from "./unhelpful.ts";

const PLOTTED_DAYS = 30;
const UNUSED_MS = 90 * DAY_MS;
/** A search older than this did not lead to the recall that follows it. */
const FOLLOW_UP_MS = 30 * 60_000;
const SERIES = { recall: "recalls", write: "writes", delivery: "deliveries" } as const;

type DayOf = (time: number) => string;

interface AnalyticsRequest {
  /** Today included; 0 for all that was recorded. */
  days: number;
  /** The length of each list. */
  limit: number;
  time_zone?: string;
}

/** How the store is used. */
export async function analyticsOf(knowledge: Knowledge, { days, limit, time_zone }: AnalyticsRequest) {
  const dayOf = localDays(time_zone || "UTC");
  const plotted = daysUpTo(dayOf(Date.now()), days || PLOTTED_DAYS);
  const [firstDay = ""] = plotted;
  const recorded = await knowledge.usage.since(0);
  const events = days ? recorded.filter(({ at }) => dayOf(at) >= firstDay) : recorded;
  const { search = [], recall = [], write = [], delivery = [] } = Object.groupBy(events, ({ kind }) => kind);
  const { none, weak, pending } = await openQuestions(knowledge, search);
  const { recalled, ...use } = await entryUse(knowledge, recorded, limit, dayOf);
  const {
    refusals = [],
    brief: briefs = [],
    hook: hooks = [],
  } = Object.groupBy(delivery, ({ refused, by = "unknown" }) => (refused ? "refusals" : by));
  const [delivered, refused] = [mostOften(knowledge, hooks), mostOften(knowledge, refusals)];
  const unhelpful = [...(await unhelpfulEntries(knowledge))].map(([entry, { count, reasons }]) => ({
    ...row(entry),
    count,
    reasons,
  }));
  return {
    read_write_ratio: ratio(search.length + recall.length, write.length, 2),
    searches: search.length,
    recalls: recall.length,
    remembers: write.length,
    deliveries: delivery.length,
    briefs: briefs.length,
    hook_deliveries: hooks.length,
    refusals: refusals.length,
    hit_rate: ratio(search.filter((event) => matchOf(event) !== "none").length, search.length, 4),
    zero_hit_queries: none.slice(0, limit),
    weak_queries: weak.slice(0, limit),
    pending_queries: pending,
    most_recalled: recalled.slice(0, limit),
    most_delivered: delivered.slice(0, limit),
    most_refused: refused.slice(0, limit),
    unhelpful: unhelpful.slice(0, limit),
    totals: {
      zero_hit_queries: none.length,
      weak_queries: weak.length,
      most_recalled: recalled.length,
      most_delivered: delivered.length,
      most_refused: refused.length,
      unhelpful: unhelpful.length,
    },
    ...followUps(events),
    series: seriesOf(events, plotted, dayOf),
    ...use,
  };
}

const row = (entry: Entry) => ({ ...named(entry), type: entry.type });

/** The entries that the events name, by how often. */
function mostOften({ catalog }: Knowledge, events: UsageEvent[]) {
  return [
    ...Map.groupBy(
      events.flatMap(({ ids }) => ids),
      (id) => catalog.get(id),
    ),
  ]
    .flatMap(([entry, { length }]) => (entry ? { ...row(entry), count: length } : []))
    .sort((a, b) => b.count - a.count);
}

function daysUpTo(last: string, length: number): string[] {
  return Array.from({ length }, (_, i) => isoDay(Date.parse(last) - (length - 1 - i) * DAY_MS));
}

function ratio(part: number, whole: number, digits: number): number | null {
  return whole ? round(part / whole, digits) : null;
}

/** Of the recalls that follow searches: how many took the first hit, after how many searches, from which place. */
function followUps(events: UsageEvent[]) {
  const recalls: { searches: number; rank: number }[] = [];
  let pending: UsageEvent[] = [];
  for (const event of events) {
    if (event.kind === "search") pending.push(event);
    if (event.kind !== "recall") continue;
    const searches = pending.filter(({ at }) => event.at - at <= FOLLOW_UP_MS);
    const ranks = searches.map(({ ids }) => ids.indexOf(event.ids[0] ?? "") + 1);
    if (searches.length) recalls.push({ searches: searches.length, rank: ranks.findLast(Boolean) ?? 0 });
    pending = [];
  }
  const ranked = recalls.filter(({ rank }) => rank > 0);
  const sum = (field: "searches" | "rank") => recalls.reduce((total, recall) => total + recall[field], 0);
  return {
    click_through_rate: ratio(ranked.filter(({ rank }) => rank === 1).length, recalls.length, 4),
    searches_per_recall: ratio(sum("searches"), recalls.length, 2),
    average_recall_rank: ratio(sum("rank"), ranked.length, 2),
  };
}

function seriesOf(events: UsageEvent[], days: string[], dayOf: DayOf) {
  const series = new Map(
    days.map((day) => [day, { day, strong: 0, weak: 0, none: 0, recalls: 0, writes: 0, deliveries: 0 }]),
  );
  for (const event of events) {
    const day = series.get(dayOf(event.at));
    if (day && event.kind !== "unhelpful" && event.kind !== "review")
      day[event.kind === "search" ? matchOf(event) : SERIES[event.kind]]++;
  }
  return [...series.values()];
}

/** An entry can be used without being recalled, since hits and hooks can carry the whole text. */
async function entryUse({ catalog, usage }: Knowledge, events: UsageEvent[], limit: number, dayOf: DayOf) {
  const recalls = await usage.recallCounts();
  const found = new Set(events.filter(({ kind }) => kind !== "write").flatMap(usedBy));
  const current = [...catalog.all().filter((entry) => isCurrent(catalog, entry))];
  const recalled = current.filter(({ id }) => recalls.has(id));
  const unused = current.filter(
    (entry) => !recalls.has(entry.id) && !found.has(entry.id) && !catalog.isHub(entry),
  );
  return {
    dead_entries: {
      never_accessed: current.length - recalled.length,
      stale: recalled.filter(({ id }) => Date.now() - (recalls.get(id)?.last ?? 0) > UNUSED_MS).length,
      total_entries: current.length,
    },
    never_used: {
      count: unused.length,
      entries: unused
        .map((entry) => ({ entry, date: dateOf(entry) }))
        .sort((a, b) => a.date - b.date)
        .slice(0, limit)
        .map(({ entry, date }) => ({ ...row(entry), date: hasBareDate(entry) ? isoDay(date) : dayOf(date) })),
    },
    recalled: recalled
      .map((entry) => ({ ...row(entry), count: recalls.get(entry.id)?.count ?? 0 }))
      .sort((a, b) => b.count - a.count),
  };
}

/** A date without a time of day is the same in every time zone. */
function hasBareDate({ updated, created, valid_at }: Entry): boolean {
  const written = [updated, created, valid_at].find((text) => parseTime(text) !== undefined);
  return written !== undefined && !written.includes(":");
}
