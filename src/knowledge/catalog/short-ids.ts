import { isUuid } from "../../base/hash.ts";
import { SHORT_ID_LENGTH, shortId } from "../../base/short-id.ts";
import type { Entry } from "../../entry/entry.ts";
import type { Catalog } from "./catalog.ts";

/** The start of the entry's id, long enough to fit no other entry. */
export function uniqueShortId(catalog: Catalog, { id }: Entry): string {
  if (!isUuid(id)) return id;
  let length = SHORT_ID_LENGTH;
  while (length < id.length && catalog.withIdPrefix(id.slice(0, length)).length > 1) length++;
  return id.slice(0, length);
}

/** A result's `short_id`: set only if the first eight characters of the id are ambiguous. */
export function unusualShortId(catalog: Catalog, entry: Entry): string | undefined {
  const unique = uniqueShortId(catalog, entry);
  return unique === shortId(entry) ? undefined : unique;
}

/** Expands short ids in `kb://` links, since a prefix that is unique today may not stay so. */
export function withWholeIds(catalog: Catalog, text: string): string {
  return text.replace(/(?<=\]\(kb:\/\/)[0-9a-f]{8}[0-9a-f-]{0,27}(?=[#)])/g, (start) => {
    const [only, other] = catalog.withIdPrefix(start);
    return only && !other ? only.id : start;
  });
}
