// Which identifiers and flags of an instruction file the code has lost. Only history tells those from other tools' names.
import { posix } from "node:path";
import type { Note } from "../checker.ts";
import { type Claim, claimsOn, culpritOf, type Day, dayAt, dayOf, judgeAll } from "../judge/index.ts";
import type { Place } from "../locate/index.ts";
import type { Mention } from "../mentions/index.ts";
import { type Tree, trackRead } from "../repository/index.ts";
import { excerptsOf, kindOf, Role } from "../source/index.ts";
import { ifCloned } from "../unchecked.ts";
import type { Reference } from "./references.ts";
import type { Result, Subject } from "./subject.ts";

/** A name that more files may hold is taken to be there. */
const MOST_READ = 40;

export async function judgeNames(
  references: Reference[],
  note: Note,
  subject: Subject,
): Promise<Map<Reference, Result>> {
  const { snapshot } = subject;
  const results = new Map<Reference, Result>();
  const missing: Reference[] = [];
  for (const reference of references)
    if (!(await isInCode(mentionOf(reference), snapshot.tree))) missing.push(reference);
  if (missing.length === 0) return results;

  const claims: Claim[] = [];
  const referenceTo = (name: string) => missing.find(({ ref }) => ref === name) as Reference;
  for (const [day, written] of await byDay(missing, note, subject)) {
    const text = written.map(({ ref }) => `\`${ref}\``).join(" ");
    const sought = {
      text,
      mentions: written.map(mentionOf),
      root: snapshot.git.root,
      folder: posix.dirname(subject.path),
    };
    const found = await claimsOn(day, sought, snapshot, isRepositorysOwn);
    claims.push(...found.claims);
    for (const ref of found.gap?.refs ?? []) results.set(referenceTo(ref), "unsure");
  }
  for (const outcome of await judgeAll(note, claims, snapshot)) {
    const { claim, is, obstacle, now, source } = outcome;
    const reference = referenceTo(claim.mention.ref);
    if (obstacle) results.set(reference, "unsure");
    else if (is === "gone")
      results.set(reference, {
        now,
        path: source?.path ?? claim.anchor.path,
        commit: await culpritOf(outcome, snapshot.history),
      });
  }
  return results;
}

const mentionOf = ({ ref }: Reference): Mention => ({ ref, kind: "name" });

async function isInCode(mention: Mention, tree: Tree): Promise<boolean> {
  const { all, declaring } = await tree.pathsWith(mention.ref);
  const paths = [...new Set([...declaring, ...all])];
  if (paths.length > MOST_READ) return true;
  for (const path of paths) {
    const [source] = await tree.sources([path]);
    if (source && excerptsOf(source, mention).length > 0) return true;
  }
  return false;
}

/** By the commit that wrote their lines. That is slow to find, so what is written at one go is dated as a whole. */
async function byDay(
  references: Reference[],
  note: Note,
  { path, snapshot }: Subject,
): Promise<[Day, Reference[]][]> {
  const { git, history, tree } = snapshot;
  trackRead("log", path);
  const isWrittenAtOnce = note.isAdr || path.includes(".serena/memories/");
  if (isWrittenAtOnce || !(await history.treeAt(history.head)).files.has(path) || !tree.files.has(path)) {
    const day = await dayOf(note, snapshot);
    return day ? [[day, references]] : [];
  }
  const [commits, cuts] = [await ifCloned(git.commitsByLine(path)), await history.cuts()];
  if (!commits) return [[{ commit: history.head, gap: "partial_clone" }, references]];
  const groups = Map.groupBy(references, ({ passage }) => commits.get(passage.line.trim()) ?? history.head);
  return [...groups].map(([commit, written]) => [dayAt(commit, cuts), written]);
}

/** Instructions for agents name many tools and conventions, which the code merely happens to mention too. */
function isRepositorysOwn({ mention, path, excerpt }: Place): boolean {
  const role = excerpt?.role ?? Role.refers;
  if (kindOf(path) === "test") return role === Role.declares;
  return kindOf(path) !== "prose" && (role >= Role.assigns || mention.ref.startsWith("--"));
}
