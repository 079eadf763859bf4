import { mergeSet } from "../../base/merge.ts";
import type { Evidence } from "../../entry/evidence.ts";
import type { Inspected, Overview } from "../api.ts";

export interface Fields {
  title: string;
  type: string;
  tags: string;
  /** The id of the first project; any others stay as they are. */
  project: string;
  newProject?: string;
  resource: string;
  /** One a line. A draft that was saved by an earlier version has none. */
  cues?: string;
  /** Likewise. */
  commands?: string;
  applies_to?: string;
  /** The quotes as JSON, so that they compare as the other fields do. */
  evidence?: string;
  content: string;
}

export interface Draft {
  fields: Fields;
  /** The fields and, for an existing entry, the version that editing started from. */
  base: Fields;
  version?: string;
}

const NAMES = [
  "title",
  "type",
  "tags",
  "project",
  "newProject",
  "resource",
  "cues",
  "commands",
  "applies_to",
  "evidence",
  "content",
] as const;

export const quotesIn = (evidence = ""): Evidence[] => (evidence ? JSON.parse(evidence) : []);

export function quotesAsField(quotes: (Omit<Evidence, "quote"> & { quote?: string })[]): string {
  const plain = quotes.map(({ file, quote = "", absent }) => ({ file, quote, absent: absent || undefined }));
  return plain.length ? JSON.stringify(plain) : "";
}

export function fieldsOf(entry: Inspected): Fields {
  const { title, type, tags, part_of, resource, cues = [], commands = [], applies_to = [], content } = entry;
  return {
    title,
    type,
    tags: tags.join(", "),
    project: part_of[0] ?? "",
    resource,
    cues: cues.join("\n"),
    commands: commands.join("\n"),
    applies_to: applies_to.join("\n"),
    evidence: quotesAsField(entry.evidence ?? []),
    content,
  };
}

export function changedFields({ fields, base }: Draft): Partial<Fields> {
  return Object.fromEntries(
    NAMES.filter((name) => fields[name] !== base[name]).map((name) => [name, fields[name]]),
  );
}

export const isDirty = (draft: Draft) => Object.keys(changedFields(draft)).length > 0;

export function templateOf({ schema }: Overview, type: string): string {
  const labels = schema.types.find(({ name }) => name === type)?.body ?? [];
  return labels.map((label) => `**${label}:** `).join("\n");
}

const linesOf = (text?: string) => text?.split("\n").flatMap((line) => line.trim() || []);

/** The arguments for `remember`. Unchanged fields are omitted, so the file keeps its formatting of them. */
export function argumentsOf(draft: Draft, entry: Inspected | undefined, supersedes = false): object {
  const { title, type, tags, project, newProject, resource, cues, content, ...rules } = entry
    ? changedFields(draft)
    : draft.fields;
  // A successor would start without the quotes that the form shows.
  const evidence = supersedes ? draft.fields.evidence : rules.evidence;
  const hubs =
    project === undefined ? undefined : [project, ...(entry?.part_of.slice(1) ?? [])].filter(Boolean);
  return {
    entry_id: entry?.id,
    expected_version: entry && draft.version,
    title: title?.trim(),
    entry_type: type,
    tags: tags?.split(",").map((tag) => tag.trim()),
    part_of: hubs,
    project: newProject?.trim() || undefined,
    resource: resource?.trim(),
    cues: cues?.split("\n"),
    commands: linesOf(rules.commands),
    applies_to: linesOf(rules.applies_to),
    evidence:
      evidence === undefined ? undefined : quotesIn(evidence).filter(({ file, quote }) => file || quote),
    content,
  };
}

/** Rebases the draft onto the current entry. Both sides' tags and cues stay; in another field the draft wins. */
export function rebased(draft: Draft, entry: Inspected, content: string): Draft {
  const base = fieldsOf(entry);
  const mergedList = (name: "tags" | "cues", separator: string) => {
    const [was, mine, theirs] = [draft.base, draft.fields, base].map((fields) =>
      (fields[name] ?? "").split(separator).flatMap((item) => item.trim() || []),
    );
    return mergeSet(was, mine, theirs);
  };
  const lists = { tags: mergedList("tags", ",").join(", "), cues: mergedList("cues", "\n").join("\n") };
  return { base, fields: { ...base, ...changedFields(draft), ...lists, content }, version: entry.version };
}
