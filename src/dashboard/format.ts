import { BUILT_IN_SCHEMA } from "../entry/schema.ts";

const UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

export function ago(date: string): string {
  const seconds = (Date.parse(date) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit && length ? relative.format(Math.trunc(seconds / length), unit) : "just now";
}

const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;

function localised(date: string, style: Intl.DateTimeFormatOptions): string {
  const time = new Date(date);
  if (Number.isNaN(time.getTime())) return date;
  // A date without a time is parsed as midnight in UTC, and names the same day everywhere.
  return time.toLocaleString("en", DATE_ONLY.test(date) ? { dateStyle: "medium", timeZone: "UTC" } : style);
}

/** The day in the browser's time zone: "Mar 1, 2024". */
export const day = (date: string) => localised(date, { dateStyle: "medium" });

/** The day and time in the browser's time zone: "Mar 1, 2024, 9:30 PM". */
export const moment = (date: string) => localised(date, { dateStyle: "medium", timeStyle: "short" });

/** The last moment of a day in the browser's time zone, with that zone's offset. Other text stays as it is. */
export function endOfDay(date: string): string {
  const end = `${date}T23:59:59.999`;
  const minutes = -new Date(end).getTimezoneOffset();
  if (!DATE_ONLY.test(date) || Number.isNaN(minutes)) return date;
  return `${end}${minutes < 0 ? "-" : "+"}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
}

export function number(value: number): string {
  return value.toLocaleString("en");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export const entries = (count: number) => counted(count, "entry", "entries");

const COLOURED_TYPES = [...BUILT_IN_SCHEMA.types.keys()];

/** The CSS variable for a type's colour. A custom type gets one by a hash of its name. */
export function colourOf(type: string): string {
  const known = COLOURED_TYPES.indexOf(type);
  const hash = [...type].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return `--type-${known < 0 ? 1 + (hash % (COLOURED_TYPES.length - 1)) : known}`;
}
