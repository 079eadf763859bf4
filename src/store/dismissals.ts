import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
  return (lstatSync(dismissalsPath(folder), { throwIfNoEntry: false })?.size ?? 0) > LIMITS.entryBytes;
}

export function readDismissals(folder: CheckoutFolder): Set<string> {
  const path = dismissalsPath(folder);
  try {
    const text =
      realPath(path) === path && !isTooLarge(folder) ? new TextDecoder().decode(readFileSync(path)) : "";
    return new Set(
      text
        .split(/[\r\n]+/)
        .map((line) => line.trim())
        .filter(Boolean),
    );
  } catch {
    return new Set();
  }
}
