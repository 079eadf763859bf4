// When a title is enough to say which entry a write changes.

import { firstNonEmpty } from "../../base/collections.ts";
import { toolError } from "../../base/errors.ts";
import { uuidFrom } from "../../base/hash.ts";
import { clip } from "../../base/text.ts";
import type { Entry } from "../../entry/entry.ts";
import { rulesOf } from "../../entry/schema.ts";
import { isRepositoryKey } from "../../git/project-keys.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { type Catalog, candidatesOf, entriesNamed } from "../catalog/index.ts";
import { type Caller, currentHub, hubsOf, projectScope, sameHubs } from "../projects/index.ts";
import type { Placement } from "./placement.ts";

interface Request {
  entry_type?: string;
  supersede?: boolean;
  part_of?: string[];
  project?: string;
}

/**
 * Which of the current entries with its title a `remember` means: the one of its type and projects. If the project
 * was only defaulted, it may also mean the only entry of that title, if that has no project.
 */
export function chooseNamesake(
  catalog: Catalog,
  namesakes: Entry[],
  request: Request,
  placement: Placement,
  caller: Caller,
): Entry | undefined {
  // A match on an inferred title (a heading or file name) is too weak to overwrite a hand-written note.
  const titled = namesakes.filter((entry) => !entry.titleIsInferred);
  const ofType = titled.filter(({ type }) => type === request.entry_type);
  const peers = ofType.filter(({ part_of }) => sameHubs(catalog, part_of, placement.part_of));
  const general = placement.isDefaulted ? ofType.filter(({ part_of }) => part_of.length === 0) : [];
  if (peers.length > 0) return onlyOne(catalog, [...peers, ...general]);
  if (general.length > 0)
    return titled.length === 1 || general.length > 1 ? onlyOne(catalog, general) : undefined;
  return caller.project ? undefined : namesakeWithoutProject(catalog, titled, request, placement);
}

/**
 * Without a current project the match is looser: an entry of a project that the caller did not name or, to supersede,
 * of another type. It never matches an entry of a checkout's project.
 */
function namesakeWithoutProject(
  catalog: Catalog,
  titled: Entry[],
  { entry_type: type = "", supersede, part_of, project }: Request,
  placement: Placement,
): Entry | undefined {
  const { membership, membership_target } = rulesOf(catalog.schema, type);
  const isProjectOpen = !part_of && project === undefined;
  const needsProject = isProjectOpen && membership === "required";
  const isOfCheckout = ({ id, resource = "" }: Entry) =>
    isRepositoryKey(resource) && id === uuidFrom(resource);
  const isInReach = (entry: Entry) =>
    needsProject || (isProjectOpen && supersede)
      ? !hubsOf(catalog, entry).some(isOfCheckout)
      : sameHubs(catalog, entry.part_of, placement.part_of);
  const found = firstNonEmpty([
    () => titled.filter((entry) => entry.type === type && isInReach(entry)),
    () =>
      titled.filter((entry) => supersede && catalog.isHub(entry) === membership_target && isInReach(entry)),
  ]);
  // Several loose matches do not stop an entry that can be created.
  return found.length < 2 || needsProject ? onlyOne(catalog, found) : undefined;
}

function onlyOne(catalog: Catalog, found: Entry[]): Entry | undefined {
  if (found.length < 2) return found[0];
  throw toolError(
    "ambiguous",
    `${found.length} entries have this title`,
    "pass the id of one of the candidates as entry_id, or force",
    { candidates: candidatesOf(catalog, found) },
  );
}

/** For a write's `entry_id`: refuses a name that fits several entries, or only an entry of another project. */
export function refuseLooseName(catalog: Catalog, reference: string, current?: CurrentProject): void {
  const found = entriesNamed(catalog, reference);
  const [entry] = found;
  if (!entry || (found.length === 1 && isInOwnProject(catalog, entry, current))) return;
  const quoted = JSON.stringify(clip(reference, 80));
  const cause =
    found.length > 1 ? `${found.length} entries match ${quoted}` : `Only another project has ${quoted}`;
  throw toolError("ambiguous", `${cause}`, "pass the id of one of the candidates", {
    candidates: candidatesOf(catalog, found),
  });
}

function isInOwnProject(catalog: Catalog, entry: Entry, current?: CurrentProject): boolean {
  if (!current || catalog.isHub(entry)) return true;
  // With `--project`, the checkout's own project counts too.
  const projects = current.repository ? [current, { name: current.repository }] : [current];
  return projects.some((project) => projectScope(catalog, currentHub(catalog, project))(entry));
}
