import { sparse } from "../../base/sparse.ts";
import type { Entry } from "../../entry/entry.ts";
import { INKWELL_FOLDER, isFromCheckout, sourcePathOf } from "../../store/checkout-folder.ts";
import { splitKey } from "../../store/entry-files.ts";
import type { Knowledge } from "../knowledge.ts";

/** Where an entry comes from, unless that is the user's own store. It goes by the file's place, never by its text. */
export function originOf({ memory }: Knowledge, entry: Entry): { repo?: string; source_file?: string } {
  if (memory?.isStandIn(entry)) return {};
  const repo = isFromCheckout(entry.key) ? INKWELL_FOLDER : splitKey(entry.key).root;
  return sparse({ repo, source_file: sourcePathOf(entry) });
}
