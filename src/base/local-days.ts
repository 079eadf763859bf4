import { attempt, invalid } from "./errors.ts";
import { clip } from "./text.ts";

/** In every time zone, a day starts on a quarter of an hour in UTC. */
const QUARTER_MS = 15 * 60_000;

/** Returns a function that gives a time's day in that zone, as `2024-03-01`. */
export function localDays(timeZone: string): (time: number) => string {
  const format = formatIn(timeZone);
  // Formatting is slow, and a busy store has many events in each quarter.
  const known = new Map<number, string>();
  return (time) => {
    const quarter = Math.floor(time / QUARTER_MS);
    const day = known.get(quarter) ?? format.format(time).replace(/(\d+)\D(\d+)\D(\d+)/, "$3-$1-$2");
    known.set(quarter, day);
    return day;
  };
}

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const options = { timeZone, year: "numeric", month: "2-digit", day: "2-digit" } as const;
  const format = attempt(() => new Intl.DateTimeFormat("en-US", options), RangeError);
  if (format) return format;
  throw invalid(`There is no time zone "${clip(timeZone, 60)}"; pass a name such as Europe/Paris.`);
}
