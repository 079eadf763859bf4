import { type Merged, mergeSet, mergeWhole } from "../../base/merge.ts";
import { parseTime } from "../../base/time.ts";
import { type FieldKey, type Fields, type FieldValue, normaliseTags, sameValue } from "../fields.ts";

/** Metadata where theirs can win without losing any text. Competing successors are detected elsewhere. */
const BOOKKEEPING: FieldKey[] = ["created", "source", "supersedes", "superseded_by", "sync_conflict"];

export function mergeField(key: FieldKey, base: Fields, ours: Fields, theirs: Fields): Merged<FieldValue> {
  const whole = mergeWhole<FieldValue>(base[key], ours[key], theirs[key], sameValue);
  if (!whole.clashed) return whole;
  const settled = (value: FieldValue) => ({ value, clashed: false });
  switch (key) {
    case "tags":
      return settled(normaliseTags(mergeSet(base[key], ours[key], theirs[key])));
    case "part_of":
    case "aliases":
    case "cues":
    case "commands":
    case "applies_to":
      return settled(mergeSet(base[key], ours[key], theirs[key]));
    case "evidence": {
      const texts = [base, ours, theirs].map(({ evidence }) => evidence?.map((item) => JSON.stringify(item)));
      return settled(mergeSet(...texts).map((text) => JSON.parse(text)));
    }
    case "checked":
    case "distinct":
      return settled(mergeMap(base[key], ours[key], theirs[key]));
    case "anchors":
      // A record is whole only with its repository, which a side that dropped the record lacks.
      return settled(
        ours[key] && theirs[key] ? mergeMap(base[key], ours[key], theirs[key]) : (theirs[key] ?? ours[key]),
      );
    case "updated":
      return settled((parseTime(ours[key]) ?? 0) > (parseTime(theirs[key]) ?? 0) ? ours[key] : theirs[key]);
    default:
      return BOOKKEEPING.includes(key) ? settled(theirs[key]) : whole;
  }
}

type Fingerprints = NonNullable<Fields["checked"]>;

function mergeMap(base: Fingerprints = {}, ours: Fingerprints = {}, theirs: Fingerprints = {}): Fingerprints {
  return Object.fromEntries(
    Object.keys({ ...theirs, ...ours }).flatMap((name) => {
      const { value } = mergeWhole(base[name], ours[name], theirs[name]);
      return typeof value === "string" ? [[name, value]] : [];
    }),
  );
}
