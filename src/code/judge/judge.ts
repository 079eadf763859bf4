import { join } from "node:path";
import { isInOwner, isLocalWord, likeliestExcerpt, placesOfMember } from "../locate/index.ts";
import { type Mention, pathOf } from "../mentions/index.ts";
import { type Snapshot, stampOf } from "../repository/index.ts";
import { codeOf, type Excerpt, excerptsOf, Role, type Source } from "../source/index.ts";
import { CannotCheck, ifCloned, isNotCloned } from "../unchecked.ts";
import {
  type Baseline,
  baselineAtNote,
  baselineOf,
  type Claim,
  holds,
  isRecorded,
  matches,
  recordedIn,
  unreceivedVersionOf,
} from "./baseline.ts";
import { newNameOf, newPathOf, placesElsewhere } from "./moves.ts";
import { baselineOfUnseenEdit, upgraded } from "./old-anchors.ts";
import { isAnywhereIn, isRelevantChange, isReworded, type Wording } from "./relevance.ts";
import { hasArrived, hasShifted, isSurelyKept } from "./without-history.ts";

/**
 * What became of one claim. Two outcomes are for code that this checkout has not received: `awaited` if it lacks the
 * thing altogether, and `unknown` if it has another version.
 */
export interface Outcome {
  claim: Claim;
  is: "intact" | "gone" | "changed" | "awaited" | "unknown";
  /** Why it may be gone all the same. */
  obstacle?: CannotCheck;
  /** It was judged without the old code, which a fetch may bring. */
  lacksHistory?: boolean;
  /** Its new path or name. */
  now?: string;
  baseline?: Baseline;
  before?: Excerpt;
  /** What `before` has become, if it is still there. */
  after?: Excerpt;
  /** The note's. */
  terms?: Set<string>;
  /** The file that has the code now, or had it last. */
  source?: Source;
  /** Whether another version of `before` differs in a way that matters to the note. */
  isChange?: (version: Excerpt) => boolean;
}

/** What the claims of one note share. */
export interface Context extends Wording {
  snapshot: Snapshot;
  date: number;
  /** The checkout has the note itself committed. */
  isCommitted(): boolean;
  /** The commit that last wrote the note, if the checkout has it committed. */
  noteCommit(): Promise<string | undefined>;
  /** The refs that the note is mainly about. */
  subjects: Set<string>;
  /** The classes whose members it names. It speaks of those members, and not of the rest. */
  owners: Set<string>;
  /** The paths that the note names. */
  cited: Set<string>;
  /** Of the claims before this one. */
  outcomes: Outcome[];
}

type Facts = Omit<Outcome, "is">;

/** Throws only if git fails. Any other obstacle is part of the outcome. */
export async function judge(claim: Claim, context: Context): Promise<Outcome> {
  let outcome: Outcome;
  try {
    // With the claim as it is stored, even if it was judged by a newer hash.
    outcome = { ...(await judgeIfReadable(claim, context)), claim };
  } catch (error) {
    if (!(error instanceof CannotCheck) || error.reason === "git_failed") throw error;
    return { claim, is: "unknown", obstacle: error };
  }
  // A name may have moved to a file that a sparse partial clone has not fetched.
  const wasSought =
    outcome.is === "gone" && !outcome.now && ["name", "text", "word"].includes(claim.mention.kind);
  return wasSought && !(await context.snapshot.tree.isWhole())
    ? { ...outcome, is: "changed", obstacle: new CannotCheck("partial_clone") }
    : outcome;
}

async function judgeIfReadable(claim: Claim, context: Context): Promise<Outcome> {
  const { snapshot } = context;
  const { tree, git } = snapshot;
  const { path, hash } = claim.anchor;
  // A file that has come to be ignored is still there, but a folder in its place does not have its code.
  const exists = tree.has(path) ? !hash || tree.files.has(path) : stampOf(join(git.root, path)) !== "";
  const source = hash ? await tree.source(path) : undefined;
  if (hash ? matches(claim, source) : exists) {
    const baseline = await ifCloned(baselineOfUnseenEdit(snapshot, claim, source, context.date));
    return baseline ? judgeSince(baseline, claim, source, context) : { claim, is: "intact" };
  }
  if (exists && !source) {
    const detail = `${path} is not read, as it is ignored, binary, a link, over 1 MB or Inkwell's own; confirm the note if it still holds.`;
    return { claim, is: "intact", obstacle: new CannotCheck("unreadable", detail) };
  }

  const isGone = claim.mention.kind === "line" ? !source : !holds(claim, source);
  const notReceived: Outcome = { claim, is: isGone ? "awaited" : "unknown" };
  try {
    const baseline =
      (await baselineOf(snapshot, claim, isGone)) ??
      (await baselineAtNote(snapshot, claim, await context.noteCommit()));
    if (baseline) return await judgeSince(baseline, claim, source, context);
    if (isGone) return notReceived;
    // The version here may differ from the recorded one in nothing that matters to the note.
    const other = { source: await ifCloned(unreceivedVersionOf(snapshot, claim)) };
    const { is } = await judgeSince(other, claim, source, context);
    return is === "intact" ? { claim, is } : notReceived;
  } catch (obstacle) {
    if (!isNotCloned(obstacle)) throw obstacle;
    if (!context.isCommitted() && !(await hasArrived(claim, context.date, snapshot.history)))
      return { ...notReceived, obstacle };
    const outcome = await judgeSince({}, claim, source, context);
    const homes = [outcome, ...context.outcomes].flatMap((other) => other.source ?? []);
    const isSure = outcome.is === "gone" || (await isSurelyKept(outcome, homes, tree));
    return { ...outcome, lacksHistory: true, obstacle: isSure ? undefined : obstacle };
  }
}

/** For a claim that held at `baseline` and does not now. `source` is its file, if that is still there. */
async function judgeSince(
  baseline: Baseline,
  stored: Claim,
  source: Source | undefined,
  context: Context,
): Promise<Outcome> {
  const { tree, history } = context.snapshot;
  const claim = upgraded(stored, baseline.source);
  const { path, hash } = claim.anchor;
  const olds = baseline.source && hash ? excerptsOf(baseline.source, claim.mention) : [];
  const before =
    (hash ? recordedIn(claim, baseline.source)[0] : undefined) ?? likeliestExcerpt(olds, context.terms);
  // A file that was never committed can only have moved to one that is not committed either.
  const commit = baseline.commit ?? (baseline.source && history.head);
  const newPath = source
    ? undefined
    : await newPathOf(path, tree, commit ? await history.treeAt(commit) : undefined, baseline.source);
  const facts = {
    claim,
    baseline,
    before,
    terms: context.terms,
    source: source ?? (newPath ? await tree.source(newPath) : undefined),
  };
  if (!hash) return judgePath(facts, newPath);
  if (claim.mention.kind === "line") return judgeLine(facts, context);
  return claim.mention.kind === "value" ? judgeValue(facts, context) : judgeName(facts, context);
}

/** A bare file name is still right after the file has moved to another folder. */
function judgePath(facts: Facts, newPath: string | undefined): Outcome {
  const written = pathOf(facts.claim.mention);
  const isStillRight = written !== facts.claim.anchor.path && newPath?.endsWith(`/${written}`);
  return { ...facts, is: isStillRight || newPath === written ? "intact" : "gone", now: newPath };
}

/** Line numbers shift, so the old line's code is looked for anywhere in the file. The path has a claim of its own. */
function judgeLine(facts: Facts, context: Context): Outcome {
  const { baseline, before, source } = facts;
  if (source && !baseline?.source)
    return { ...facts, is: hasShifted(facts.claim, source) ? "intact" : "changed" };
  if (!before || !source || isAnywhereIn(source, before)) return { ...facts, is: "intact" };
  // A line that opens a function stands for that function.
  const [, ref] = /([\w$]+)\s*(?:=\s*(?:async\s*)?(?:function[\s\w$]*)?)?\(/.exec(codeOf(before)) ?? [];
  const declared = (file: Source) =>
    (ref ? excerptsOf(file, { ref, kind: "name" }) : []).filter(({ role }) => role === Role.declares);
  const [old, now] = [declared(before.source).find(({ end }) => end === before.end), declared(source)[0]];
  return { ...facts, is: old && now && !isRelevantChange(old, now, context, true) ? "intact" : "changed" };
}

/** A value goes where the code that holds it goes. If that is gone altogether, its own claim says so. */
function judgeValue(facts: Facts, { outcomes, terms }: Context): Outcome {
  const { claim, before, source } = facts;
  const moved = outcomes.filter(
    (other) => other.claim.anchor.path === claim.anchor.path && other.source !== source,
  );
  if (!source || moved.some((other) => holds(claim, other.source))) return { ...facts, is: "intact" };
  const after = likeliestExcerpt(excerptsOf(source, claim.mention), terms);
  if (!after) return { ...facts, is: "gone" };
  // The same number may stand elsewhere in the file, while its key has another.
  const key = before && /^[\w$-]+(?=["']?\s*[:=])/.exec(codeOf(before))?.[0];
  const settings = key
    ? excerptsOf(source, { ref: key, kind: "name" }).filter(({ role }) => role === Role.assigns)
    : [];
  const isKept =
    settings.length === 0 || settings.some((setting) => codeOf(setting).includes(claim.mention.ref));
  return { ...facts, is: isKept ? "intact" : "changed" };
}

async function judgeName(facts: Facts, context: Context): Promise<Outcome> {
  const { snapshot, terms, cited, owners, subjects } = context;
  const { claim, before, source } = facts;
  const { mention, anchor } = claim;
  // Another class's method of the same name does not stand in for it.
  const isMethod = before?.role === Role.declares && isInOwner(mention, before);
  const members = isMethod ? await placesOfMember(mention, source, snapshot.tree) : undefined;
  const here =
    members?.filter((place) => place.source.path === source?.path) ??
    (source ? placesIn(source, mention) : []);
  const isStillHere = here.some(({ role }) => role > Role.refers || before?.role === Role.refers);
  // A variable's name is no part of what the code offers, so its loss is only a change.
  if (before && !isStillHere && isLocalWord(before, mention))
    return { ...facts, is: source ? "changed" : "intact" };
  const hasLostDefinition = before?.role === Role.declares && !here.some(({ role }) => role >= Role.assigns);
  const least =
    mention.kind === "word" ? (before?.role ?? Role.assigns) : hasLostDefinition ? Role.assigns : Role.refers;
  const elsewhere =
    isStillHere && !hasLostDefinition
      ? []
      : (members ?? (await placesElsewhere(mention, anchor.path, snapshot.tree)));
  const fitting = elsewhere.filter(({ role }) => role >= least);
  const places = fitting.length ? fitting : (members ?? here);

  const unchanged = places.find((excerpt) => isRecorded(claim, excerpt));
  const after = unchanged ?? likeliestExcerpt(places, terms);
  // It may have been renamed here, while a namesake lives on elsewhere.
  const newName =
    before && source && mention.kind !== "text" && here.length === 0 && !unchanged
      ? newNameOf(mention, before, source)
      : undefined;
  if (!after || (newName && before?.role === Role.declares)) return { ...facts, is: "gone", now: newName };
  // Moving a definition makes only those notes wrong that say where it is.
  const isDefinition = Math.min(before?.role ?? after.role, after.role) >= Role.assigns;
  if (source && after.source.path !== source.path && isDefinition && cited.has(anchor.path))
    return {
      ...facts,
      is: "gone",
      now: (await wasThere(after, facts, snapshot)) ? undefined : after.source.path,
    };
  const isChange = (version: Excerpt) =>
    !isRecorded(claim, version) &&
    !owners.has(mention.ref) &&
    (!before ||
      isReworded(mention, before, version) ||
      isRelevantChange(before, version, context, subjects.has(mention.ref)));
  return {
    ...facts,
    source: after.source,
    after: after.role === before?.role ? after : undefined,
    isChange,
    is: isChange(after) ? "changed" : "intact",
  };
}

/** Whether the other file defined that name all along. */
async function wasThere(
  { source }: Excerpt,
  { claim, baseline }: Facts,
  { history }: Snapshot,
): Promise<boolean> {
  const old =
    baseline?.commit && (await (await history.treeAt(baseline.commit, source.path)).source(source.path));
  return Boolean(old && excerptsOf(old, claim.mention).some(({ role }) => role >= Role.assigns));
}

/** `Client.prototype.send` is still there once `send` is a method of a class. */
function placesIn(source: Source, mention: Mention): Excerpt[] {
  const places = excerptsOf(source, mention);
  const [, member] =
    mention.kind === "word" && places.length === 0 ? (/\.([\w$]+)$/.exec(mention.ref) ?? []) : [];
  return member
    ? excerptsOf(source, { ref: member, kind: "word" }).filter(({ role }) => role >= Role.assigns)
    : places;
}
