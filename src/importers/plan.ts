import { lstatSync } from "node:fs";
import { entryAddress } from "../base/entry-address.ts";
import { attempt, InkwellError, isSystemError } from "../base/errors.ts";
import { foldersOf } from "../base/paths.ts";
import { fold } from "../base/text.ts";
import { type Entry, idFromPath } from "../entry/entry.ts";
import { type Fields, normaliseTags } from "../entry/fields.ts";
import { renderChange, renderNew } from "../entry/render.ts";
import { rulesOf } from "../entry/schema.ts";
import type { CurrentProject } from "../git/repository.ts";
import type { Catalog } from "../knowledge/catalog/index.ts";
import type { Knowledge } from "../knowledge/knowledge.ts";
import { hubForWrite, hubOfCaller, type PlannedHub, sameHubs } from "../knowledge/projects/index.ts";
import { isMarkdown } from "../store/entry-files.ts";
import { Root } from "../store/root.ts";
import type { Draft, Source } from "./draft.ts";

/** The importing user's current project, and the project for notes that name none. */
export interface Destination {
  current?: CurrentProject;
  project?: string;
}

/** The project hubs that a draft belongs to, and the one to create if it is missing. */
export function hubsFor(
  catalog: Catalog,
  draft: Draft,
  { current, project }: Destination,
): { part_of: string[]; newHub?: PlannedHub } {
  const own = { ...draft.original?.file.fields, ...draft.fields };
  const wanted = draft.project ?? (project ? { name: project } : undefined);
  const rules = rulesOf(catalog.schema, own.type ?? "");
  if (own.part_of?.length || !wanted || rules.membership === "none" || rules.membership_target)
    return { part_of: own.part_of ?? [] };
  const hub = wanted.mainCheckout
    ? hubOfCaller(catalog, wanted)
    : hubForWrite(catalog, wanted.name, current, true);
  return "fields" in hub ? { part_of: [hub.fields.id], newHub: hub } : { part_of: [hub.id] };
}

export function assignIdsAndPaths(knowledge: Knowledge, source: Source, destination: Destination): Draft[] {
  const { catalog } = knowledge;
  const ids = new Set(source.drafts.map(({ id }) => id));
  // Maps old links to new ones, both as `entryAddress` encodes them and as a person may have typed them.
  const renamed = new Map<string, string>();
  const named = source.drafts.map((draft) => {
    const id = source.verbatim ? draft.id : idIn(catalog, draft, ids, destination);
    if (id !== draft.id)
      renamed.set(entryAddress(draft.id), entryAddress(id)).set(`kb://${draft.id}`, entryAddress(id));
    return { ...draft, id };
  });
  const folder = source.folder === undefined ? "" : `${freeFolder(knowledge, source.folder, named)}/`;
  return named.map((draft) => ({
    ...draft,
    path: draft.path && folder + draft.path,
    body: renamed.size ? draft.body.replace(ADDRESS, (old) => renamed.get(old) ?? old) : draft.body,
  }));
}

const ADDRESS = /kb:\/\/[^\s#)]+/g;

/** The id to use. Ids derive from paths, so notes imported before from another path are matched by text. */
function idIn(catalog: Catalog, draft: Draft, ids: Set<string>, destination: Destination): string {
  const holder = catalog.get(draft.id);
  if (holder && draft.fallbackId && draft.path && !holder.key.endsWith(`/${draft.path}`))
    return draft.fallbackId;
  if (holder || draft.original?.file.fields.id) return draft.id;
  const text = draft.body.replace(ADDRESS, "");
  const twins = catalog
    .find("title", fold(draft.title))
    .filter((entry) => !ids.has(entry.id) && entry.body.replace(ADDRESS, "") === text);
  const isInProject = ({ part_of }: Entry) =>
    sameHubs(catalog, part_of, hubsFor(catalog, draft, destination).part_of);
  // An ambiguous project is reported later, when the draft is imported.
  const twin = attempt(() => twins.find(isInProject), InkwellError);
  if (twin) ids.add(twin.id);
  return twin?.id ?? draft.id;
}

/** Picks a folder in which none of the paths is taken, so that the notes' relative links keep working. */
function freeFolder({ catalog, options }: Knowledge, name: string, drafts: Draft[]): string {
  // Sync routing may send a note to any of these roots.
  const roots = [Root.OWN, ...(options.shared?.folders.keys().map(Root.named) ?? [])];
  for (let attempt = 1; ; attempt++) {
    const folder = attempt === 1 ? name : `${name}-${attempt}`;
    const fits = ({ id, path }: Draft) =>
      roots.every((root) => (catalog.byKey.get(root.keyOf(`${folder}/${path}`))?.id ?? id) === id);
    if (drafts.every(fits)) return folder;
  }
}

/** Whether an untrusted path is unused, stays inside the entries folder, and would be scanned there. */
export function isUsableKey({ files }: Knowledge, root: Root, path: string): boolean {
  const isPlain = (step: string) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(step) && Buffer.byteLength(step) < 256;
  if (!isMarkdown(path) || path.length > 1000 || !path.split("/").every(isPlain)) return false;
  const statsAt = (step: string) => lstatSync(files.pathOf(root.keyOf(step)), { throwIfNoEntry: false });
  const isFree = () =>
    foldersOf(path).every((folder) => statsAt(folder.slice(0, -1))?.isDirectory() !== false) &&
    !statsAt(path);
  return attempt(isFree, isSystemError) ?? false;
}

/** Renders a draft's file. With `samePath`, an exported file that needs no change keeps its bytes. */
export function bytesOf(draft: Draft, part_of: string[], samePath: boolean): Buffer {
  const { id, title, body, original, path = "" } = draft;
  const { tags } = draft.fields;
  const fields: Fields = { ...draft.fields, ...(tags && { tags: normaliseTags(tags) }), id, title, part_of };
  if (!original) return renderNew(fields, body);
  const { file, bytes } = original;
  const isAsItWas =
    Object.keys(draft.fields).length === 0 &&
    body === file.body &&
    part_of.length === (file.fields.part_of?.length ?? 0) &&
    id === (file.fields.id ?? idFromPath(path));
  // Fields cannot be written into broken frontmatter.
  if ((samePath && isAsItWas) || file.problem) return bytes;
  return renderChange(file, draft.origin, { fields, body, isCopy: true }).bytes;
}
