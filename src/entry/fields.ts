import { isUuid, uuidFrom } from "../base/hash.ts";
import { LIMITS } from "../base/limits.ts";
import { type AnchorRecord, REPOSITORY_KEY } from "./anchors.ts";
import type { Evidence } from "./evidence.ts";

/** The frontmatter that Inkwell understands, under the keys that files use. */
export interface Fields {
  id?: string;
  title?: string;
  tags?: string[];
  type?: string;
  resource?: string;
  part_of?: string[];
  valid_at?: string;
  supersedes?: string;
  superseded_by?: string;
  created?: string;
  updated?: string;
  source?: string;
  aliases?: string[];
  /** Questions or tasks that should bring the entry up. */
  cues?: string[];
  /** The lines of code that make it true. */
  evidence?: Evidence[];
  /** Patterns of the shell commands that a hook holds back once, with this entry as the reason. */
  commands?: string[];
  /** Globs of the files that it is a rule for. */
  applies_to?: string[];
  /** `"true"` if a person has made it a rule. Vaults use `pinned` for the order of their notes. */
  inkwell_pinned?: string;
  deprecated?: string;
  /** `"true"` if the entry must stay in the user's own store. */
  private?: string;
  /** Fingerprints of what the entry relies on, by id or resource. */
  checked?: Record<string, string>;
  /** Where the code that it names was found. */
  anchors?: AnchorRecord;
  /** The entries on the same subject that hold as well, by id, each with a fingerprint of both texts. */
  distinct?: Record<string, string>;
  /** In a conflict copy: what clashed. See `sync/merge/conflict-notice.ts`. */
  sync_conflict?: Record<string, string>;
}

export type FieldKey = keyof Fields;
export type FieldValue = Fields[FieldKey];

/** In the order that a new file has them. */
export const FIELD_KEYS = [
  "id",
  "title",
  "tags",
  "type",
  "resource",
  "part_of",
  "valid_at",
  "supersedes",
  "superseded_by",
  "created",
  "updated",
  "source",
  "aliases",
  "cues",
  "evidence",
  "commands",
  "applies_to",
  "inkwell_pinned",
  "deprecated",
  "private",
  "checked",
  "anchors",
  "distinct",
  "sync_conflict",
] as const satisfies FieldKey[];

export const RULE_KEYS: string[] = ["commands", "applies_to"];

/** A frontmatter value with every scalar left as a string. */
export type RawValue = string | string[] | Record<string, string> | undefined;

/** A file's metadata, by lower-case key. */
export type Values = ReadonlyMap<string, RawValue>;

export function isFieldKey(key: string): key is FieldKey {
  return (FIELD_KEYS as readonly string[]).includes(key);
}

/** On each entry that an agent has learned from the past, so that they can be reviewed together. */
export const LEARNED_TAG = "learned";

export function normaliseTags(tags: readonly string[]): string[] {
  const clean = tags.map((tag) =>
    tag
      .replace(/^[\s#]+/, "")
      .trimEnd()
      .toLowerCase()
      .normalize("NFC"),
  );
  return [...new Set(clean.filter(Boolean))].sort();
}

/** An id that is too long to show is replaced by its hash, in the entry and in every reference to it. */
export function normaliseId(id: string): string {
  const trimmed = id.trim();
  if (trimmed.length > LIMITS.idCharacters) return uuidFrom(trimmed);
  return isUuid(trimmed) ? trimmed.toLowerCase() : trimmed;
}

/** `raw` has lower-case keys. A value of the wrong shape is left out, and so stays untouched in the file. `evidence` comes apart, as the only nested value. */
export function toFields(raw: Values, evidence?: Evidence[]): Fields {
  const fields: Record<string, FieldValue> = {};
  // In a page of a vault, such keys may mean anything.
  const isOurs = isUuid(String(raw.get("id"))) || raw.has("inkwell_pinned");
  for (const key of FIELD_KEYS) {
    if (RULE_KEYS.includes(key) && !isOurs) continue;
    const value = key === "evidence" ? evidence : toFieldValue(key, raw.get(key));
    if (!isBlank(value)) fields[key] = value;
  }
  return fields;
}

function toFieldValue(key: FieldKey, raw: RawValue): FieldValue {
  if (raw === undefined) return undefined;
  const text = typeof raw === "string" ? raw : undefined;
  const list = (separator: RegExp) => (Array.isArray(raw) ? raw : (text?.split(separator) ?? []));
  switch (key) {
    case "tags":
      return normaliseTags(list(text?.includes(",") ? /,|\s(?=#)/ : /\s/));
    case "part_of":
      return [...new Set(list(/,/).map(normaliseId).filter(Boolean))];
    case "aliases":
      return (Array.isArray(raw) ? raw : list(/,/).map((alias) => alias.trim())).filter(Boolean);
    case "cues":
    case "commands":
    case "applies_to":
      return list(/\n/)
        .map((cue) => cue.trim())
        .filter(Boolean);
    case "checked":
    case "distinct":
    case "sync_conflict":
      return typeof raw === "object" && !Array.isArray(raw) ? raw : undefined;
    case "anchors":
      return typeof raw === "object" && !Array.isArray(raw) && REPOSITORY_KEY in raw ? raw : undefined;
    case "id":
    case "supersedes":
    case "superseded_by":
      return text && normaliseId(text);
    case "private":
      return /^(false|no)$/i.test(text ?? "") ? undefined : text;
    case "deprecated":
    case "inkwell_pinned":
      return /^(false|no|off|0)$/i.test(text ?? "") ? undefined : text;
    default:
      return text;
  }
}

export function isBlank(value: FieldValue): boolean {
  return typeof value === "object" ? Object.keys(value).length === 0 : !value?.trim();
}

export function sameValue(a: FieldValue, b: FieldValue): boolean {
  if (isBlank(a) || isBlank(b)) return isBlank(a) === isBlank(b);
  const canonical = (value: FieldValue) =>
    JSON.stringify(typeof value === "object" && !Array.isArray(value) ? Object.entries(value).sort() : value);
  return canonical(a) === canonical(b);
}
