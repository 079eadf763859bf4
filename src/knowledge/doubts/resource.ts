import { anchorOf } from "../../entry/anchors.ts";
import type { Entry } from "../../entry/entry.ts";
import {
  currentHub,
  hubsOf,
  isRelativePath,
  resourceExists,
  resourceFingerprint,
} from "../projects/index.ts";
import { mayBeSparse } from "../roots/index.ts";
import { GONE, recorded } from "./fingerprints.ts";
import type { Context, Kind } from "./kind.ts";
import type { Doubt } from "./wording.ts";

/** The file in `resource` is missing, and the code check has not said so: git may ignore that file. */
export const resource = {
  of(entry, context): Doubt[] {
    const file = recordedFile(entry, context);
    if (!file || file.fingerprint === GONE || resourceExists(file.checkout, file.path)) return [];
    const isReported = context.code?.verdicts.get(entry.id)?.gone.some(({ ref }) => ref === file.path);
    if (isReported && !entry.isAdr) return [];
    return [{ kind: "missing", cause: { id: file.path, title: file.path, reason: "missing" } }];
  },
  // The checkout watches only the files in the record.
  isVolatile: ({ resource = "", checked, anchors }, { project }) =>
    Boolean(project?.checkout && recorded({ checked }, resource) && !anchorOf(anchors, resource)),
} satisfies Kind;

/** Whether the entry's file differs from `checked`. Known only in a checkout of the entry's project. */
export function resourceStateOf(entry: Entry, context: Context): "changed" | "missing" | undefined {
  const file = recordedFile(entry, context);
  if (!file) return undefined;
  const now = resourceFingerprint(file.checkout, file.path);
  if ((now ?? GONE) === file.fingerprint) return undefined;
  return now ? "changed" : "missing";
}

function recordedFile(entry: Entry, { catalog, project, code }: Context) {
  const [path, checkout] = [entry.resource, project?.checkout];
  const fingerprint = path && checkout && isRelativePath(path) && recorded(entry, path);
  if (!fingerprint || code?.verdicts.get(entry.id)?.awaited.includes(path)) return undefined;
  // A sparse checkout has tracked files that are not on disk, and the code check knows those from git.
  const isTracked = !entry.anchors || anchorOf(entry.anchors, path);
  if (isTracked && !resourceExists(checkout, path) && mayBeSparse(checkout)) return undefined;
  const isOwn = hubsOf(catalog, entry).includes(currentHub(catalog, project) as Entry);
  return isOwn ? { checkout, path, fingerprint } : undefined;
}
