import { isObject } from "../base/json.ts";
import { sparse } from "../base/sparse.ts";
import { dateIn, statedDates } from "../entry/dates.ts";
import type { Fields } from "../entry/fields.ts";
import { type JsonRecord, textIn } from "./json-records.ts";

/** A record's dates, under the keys and in the forms that a vault's files may use. */
export function datesIn({
  metadata,
  ...record
}: JsonRecord["value"]): Pick<Fields, "created" | "updated" | "valid_at"> {
  const pairs = [...Object.entries(isObject(metadata) ? metadata : {}), ...Object.entries(record)];
  // Python's `time.time()` has a fraction.
  const texts = new Map(
    pairs.flatMap(([key, value]) => {
      const text = textIn(typeof value === "number" ? Math.floor(value) : value);
      return text ? [[key, text] as const] : [];
    }),
  );
  const stated = statedDates(texts);
  const valid_at = dateIn(texts.get("valid_at") ?? "");
  const created = stated.created ?? dateIn(texts.get("timestamp") ?? "") ?? stated.updated ?? valid_at;
  return sparse({ created, updated: stated.updated, valid_at });
}
