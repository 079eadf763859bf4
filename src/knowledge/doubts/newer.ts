import { sparse } from "../../base/sparse.ts";
import { named } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import type { Kind } from "./kind.ts";

/** A newer entry on the same subject may replace it. */
export const newer: Kind = {
  async lookUp(entries, { pairs }) {
    const found = [...((await pairs?.newerOf(entries)) ?? [])];
    return new Map(
      found.map(([older, entry]) => [
        older,
        { kind: "newer", entry: { ...named(entry), ...sparse({ repo: rootOf(entry.key).label }) } },
      ]),
    );
  },
};
