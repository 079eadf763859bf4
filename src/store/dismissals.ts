import { join } from "node:path";
import { lstatOf, readText } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import type { CheckoutFolder } from "./checkout-folder.ts";
import { realPath } from "./real-path.ts";
import { INKWELL_FOLDER } from "./root.ts";

// `.inkwell/dismissed.txt` has a line for each finding on a source that someone has dismissed. The lines are sorted,
// so that two branches seldom add theirs in the same place.

export const dismissalsPath = ({ checkout }: CheckoutFolder) =>
  join(checkout, INKWELL_FOLDER, "dismissed.txt");

export const dismissalOf = (source: string, what: "gone" | "changed", ref: string) =>
  `${source}: ${what}: ${ref}`;

/** It is read at every check of a source, so a huge one counts as empty. */
export function isTooLarge(folder: CheckoutFolder): boolean {
  return (lstatOf(dismissalsPath(folder))?.size ?? 0) > LIMITS.entryBytes;
}

export function readDismissals(folder: CheckoutFolder): Set<string> {
  const path = dismissalsPath(folder);
  const isReadable = realPath(path) === path && !isTooLarge(folder);
  const lines = (isReadable && readText(path)) || "";
  return new Set(lines.split(/[\r\n]+/).flatMap((line) => line.trim() || []));
}
