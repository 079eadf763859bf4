// Version 0.1 stored some state only as sentences. This turns them into the codes and fields that are stored now.
import { parseJson } from "../base/json.ts";
import type { DeprecationCode } from "./deprecation.ts";

export const OLD_DEPRECATIONS = new Map<string, DeprecationCode>([
  ["Replaced by an entry in the repository", "replaced_in_repository"],
  ["Another successor was chosen", "not_chosen"],
]);

/** The `sync_conflict` of a conflict copy that has none, from its title and what its notice says after the link. */
export function oldConflictRecord(title: string, notice: string): Record<string, string | undefined> {
  const values = notice.matchAll(/It had (type|resource|deprecated): ("(?:[^"\\]|\\.)*")/g);
  return {
    clashes: /^ in: (.+?)(?: \(|\.(?: |$))/.exec(notice)?.[1],
    base: /Both are edits of version (\w+)/.exec(notice)?.[1],
    title: title.replace("[Sync Conflict] ", ""),
    deprecated: /^ in: [^.(]+ \((.*)\)\. Put what/.exec(notice)?.[1],
    ...Object.fromEntries(values.map(([, key, value = ""]) => [key, parseJson<string>(value)])),
  };
}
