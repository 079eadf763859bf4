const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:[Tt ](\d\d):(\d\d)(?::(\d\d)([.,]\d+)?)? ?([Zz]|[+-]\d\d(?::?\d\d)?)?)?$/;
// The format that Inkwell writes, limited to days that need no check against the calendar.
const FAST_FORM = /^\d{4}-(?:\d\d-(?:[01]\d|2[0-8])|(?!02)\d\d-(?:29|30))T(?:[01]\d|2[0-3]):\d\d:\d\dZ$/;
export const DAY_MS = 86_400_000;

/** Milliseconds of an ISO 8601 date or time (UTC unless it says otherwise); none for `2024-02-30`. */
export function parseTime(text: string | undefined, bareDate: "start" | "end" = "start"): number | undefined {
  // Sorting a store parses every date, and nearly all are in the form that Inkwell writes.
  const own = text && FAST_FORM.test(text) && Date.parse(text);
  if (own) return own;
  const parts = text ? ISO.exec(text.trim()) : null;
  if (!parts) return undefined;
  const [, year, month, day, hour, minute = 0, second = 0, fraction = "0", zone = "Z"] = parts;
  const midnight = Date.UTC(Number(year), Number(month) - 1, Number(day));
  if (new Date(midnight).getUTCMonth() !== Number(month) - 1) return undefined;
  if (hour === undefined) return bareDate === "end" ? midnight + DAY_MS - 1 : midnight;
  if (Number(hour) > 23 || Number(minute) > 59 || Number(second) > 60) return undefined;
  const digits = zone.replace(/\D/g, "");
  const offset = (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2))) * (zone[0] === "-" ? -1 : 1);
  const seconds = Number(second) + Number(fraction.replace(",", "."));
  return midnight + (Number(hour) * 60 + Number(minute) - offset) * 60_000 + Math.round(seconds * 1000);
}

/** It names a day, which is the same in every time zone. */
export const isBareDate = (text = "") => /^\s*\d{4}-\d\d-\d\d\s*$/.test(text);

/** What the clock showed where an ISO time was taken, read as UTC. */
export function clockTime(text: string): number | undefined {
  return parseTime(text.replace(/(?<=:[\d.,]+) ?[+-][\d:]+\s*$/, ""), "end");
}

export function isoSecond(time: number = Date.now()): string {
  return `${new Date(time).toISOString().slice(0, -5)}Z`;
}

export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
