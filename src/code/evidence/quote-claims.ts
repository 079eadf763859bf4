// A quote is recorded like a name, so that branches and clones work the same for both. Its anchor's hash has
// these parts: the quote's shape; the code around it, which tells which commits have come since; and, if the file has
// the quote more than once, how often.

import { shortHash } from "../../base/hash.ts";
import { type Anchor, type AnchorRecord, anchorOf, formatAnchor } from "../../entry/anchors.ts";
import { anchorKeyOf, type Evidence } from "../../entry/evidence.ts";
import type { Claim } from "../judge/index.ts";
import type { Mention } from "../mentions/index.ts";
import { type Excerpt, hashOf, SHAPE_DIGITS, SHAPE_VERSION, surroundingsOf } from "../source/index.ts";

export interface QuoteClaim extends Claim {
  surroundings: string;
  places: number;
}

const SURROUNDINGS_END = SHAPE_DIGITS + 10;

export const mentionOf = ({ quote, absent }: Evidence): Mention => ({
  ref: quote,
  kind: absent ? "absent" : "quote",
});

/** None for a quote that a person added or edited, or that was written without a checkout. */
export function quoteClaimOf(evidence: Evidence, anchors: AnchorRecord | undefined): QuoteClaim | undefined {
  const anchor = anchorOf(anchors, anchorKeyOf(evidence));
  if (!anchor?.hash?.startsWith(SHAPE_VERSION)) return undefined;
  return {
    mention: mentionOf(evidence),
    anchor: { ...anchor, path: evidence.file, hash: anchor.hash.slice(0, SHAPE_DIGITS) },
    surroundings: anchor.hash.slice(SHAPE_DIGITS, SURROUNDINGS_END),
    places: Number(anchor.hash.slice(SURROUNDINGS_END) || 1),
  };
}

export const anchorTextOf = (anchor: Anchor, surroundings: string, places: number) =>
  formatAnchor({ ...anchor, hash: anchor.hash + surroundings + (places > 1 ? places : "") });

/** What is absent is absent from the whole file. */
export function surroundingsHash({ source, start, end }: Excerpt, { kind }: Mention): string {
  return kind === "absent" ? shortHash(source.text).slice(0, 8) : hashOf(surroundingsOf(source, start, end));
}
