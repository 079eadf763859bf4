import { posix } from "node:path";
import { compareText } from "../base/text.ts";
import { dependenciesIn } from "./dependencies.ts";
import { codeOf, type Excerpt, excerptsOf, Role } from "./excerpts.ts";
import { kindOf } from "./file-kinds.ts";
import { isInOwner } from "./members.ts";
import { isScriptCommand, type Mention, pathOf } from "./mentions.ts";
import type { Source } from "./source.ts";
import { sharedTerms, termsOf } from "./terms.ts";
import type { Tree } from "./tree.ts";

/** Where a mention is in the code. A path has no excerpt. */
export interface Place {
  mention: Mention;
  path: string;
  excerpt?: Excerpt;
}

/** The note's side of a search. `folder` is where in the checkout it was written, which settles ties. */
export interface Subject {
  text: string;
  mentions: Mention[];
  folder?: string;
  /** The checkout, for absolute paths. */
  root: string;
}

type Holders = Awaited<ReturnType<Tree["pathsWith"]>>;
type Likelihood = (path: string) => number;

const MOST_PLACES = 40;
/** Of the files that hold a name, only the likeliest are read. */
const MOST_READ = 12;
const MOST_READ_AHEAD = 150;
/** With more holders than this, only those that declare it are. */
const MOST_HOLDERS = 60;
/** A name that more files merely use is too common to say which code the note is about. */
const MOST_USERS = 8;
/** The same for a plain word that several files define. */
const MOST_DEFINERS = 2;

/** Finds each thing that a note names in a tree; what is not there is left out. */
export async function locate(tree: Tree, { text, mentions, folder = "", root }: Subject): Promise<Place[]> {
  const ofKind = (...kinds: Mention["kind"][]) => mentions.filter(({ kind }) => kinds.includes(kind));
  const holders = new Map<Mention, Holders>();
  for (const mention of ofKind("name", "text", "word").filter((mention) => !isScriptCommand(mention)))
    holders.set(mention, await tree.pathsWith(mention.ref));
  const likelihood = likelihoodFrom([...holders.values()], folder);
  const terms = termsOf(text);

  const top = `${root.replaceAll("\\", "/")}/`;
  const pathFor = (mention: Mention) => {
    const written = pathOf(mention);
    return resolvePath(tree, written.startsWith(top) ? written.slice(top.length) : written, likelihood);
  };
  const places = new Map<string, Place>();
  const add = (mention: Mention, excerpt: Excerpt | undefined, path = excerpt?.source.path) => {
    if (path && places.size < MOST_PLACES && !places.has(mention.ref))
      places.set(mention.ref, { mention, path, excerpt });
  };
  const excerpts = () => [...places.values()].flatMap(({ excerpt }) => excerpt ?? []);

  for (const mention of ofKind("path")) add(mention, undefined, pathFor(mention));
  const cited = await tree.sources(
    [...new Set(places.values().map(({ path }) => path))].filter((path) => kindOf(path) !== "generated"),
  );
  const reading = new Map(
    [...holders].map(([mention, holding]) => [mention, worthReading(mention, holding, likelihood)]),
  );
  // Asking git once for all is much quicker than once for each.
  await tree.sources([...new Set([...reading.values()].flat())].slice(0, MOST_READ_AHEAD));
  const found = await Array.fromAsync(holders, async ([mention, { all }]) => {
    const member = await memberIn(tree, mention, terms, cited, likelihood);
    const excerpt =
      member ??
      definitionIn(cited, mention, terms) ??
      bestExcerpt(mention, terms, cited, all.length, await tree.sources(reading.get(mention) ?? []));
    return { mention, member, excerpt };
  });
  const declarations = found.flatMap(({ excerpt }) => (excerpt?.role === Role.declares ? excerpt : []));
  for (const { mention, member, excerpt: anywhere } of found) {
    const excerpt = preferLocal(mention, anywhere, terms, declarations, cited);
    // `send` adds nothing to `res.send`.
    const isRepeat = excerpts().some(({ source, end }) => source === excerpt?.source && end === excerpt.end);
    if (member || mention.kind !== "word" || !isRepeat) add(mention, excerpt);
  }
  for (const { mention, manifest } of await dependenciesIn(text, tree, folder)) {
    const written = mentions.find(({ ref, kind }) => ref === mention.ref && kind !== "path") ?? mention;
    add(written, likeliestExcerpt(excerptsOf(manifest, written), new Set()));
  }
  for (const mention of ofKind("line")) {
    const path = pathFor(mention);
    const source = cited.find((file) => file.path === path);
    add(mention, source && excerptsOf(source, mention)[0]);
  }
  const named = excerpts();
  for (const mention of ofKind("value")) add(mention, valueExcerpt(mention, terms, named, cited));
  return [...places.values()];
}

/** Of the places in one file, the definition, or else the one that has most in common with the note. */
export function likeliestExcerpt(excerpts: Excerpt[], terms: Set<string>): Excerpt | undefined {
  const role = Math.max(...excerpts.map((excerpt) => excerpt.role));
  const best = excerpts.filter((excerpt) => excerpt.role === role);
  if (best.length < 2) return best[0];
  const scored = best.map((excerpt) => ({ excerpt, shared: sharedTerms(terms, codeOf(excerpt)) }));
  return scored.sort((a, b) => b.shared - a.shared)[0]?.excerpt;
}

/** How likely the note is to be about a file. Each of its names points at the files that hold it, the rarer the harder. */
function likelihoodFrom(holders: Holders[], folder: string): Likelihood {
  const support = new Map<string, number>();
  for (const { all } of holders.filter(({ all }) => all.length <= MOST_HOLDERS))
    for (const path of all) support.set(path, (support.get(path) ?? 0) + 1 / all.length);
  return (path) =>
    (support.get(path) ?? 0) +
    (folder && path.startsWith(`${folder}/`) ? 2 : 0) -
    (kindOf(path) === "test" ? 100 : 0);
}

/** A path from the top of the repository, or the end of one. None if several fit equally well. */
function resolvePath(tree: Tree, written: string, likelihood: Likelihood): string | undefined {
  const fitting = tree.endingIn(written).filter((path) => path === written || kindOf(path) !== "generated");
  const score = (path: string) => (path === written ? Math.max(likelihood(path), 0) + 0.5 : likelihood(path));
  const [best, second] = fitting.sort((a, b) => score(b) - score(a));
  // `tests/` could be anyone's, unless it is at the top.
  if (best && !tree.files.has(best) && !written.includes("/") && best !== written) return undefined;
  return best && second && score(best) === score(second) ? undefined : best;
}

function worthReading(
  { ref, kind, isScript }: Mention,
  { all, declaring }: Holders,
  likelihood: Likelihood,
): string[] {
  const isPlain = kind === "word" && !/\.|\p{Ll}\p{Lu}/u.test(ref);
  const isCommon = all.length > (isPlain ? MOST_READ : MOST_HOLDERS);
  const paths = isScript ? all.filter((path) => kindOf(path) === "config") : isCommon ? declaring : all;
  // `RetryPolicy` is likelier to be defined in `retry-policy.ts`.
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");
  const [name, declarers] = [letters(ref), new Set(declaring)];
  const ranked = paths.map((path) => ({
    path,
    rank:
      likelihood(path) +
      Number(declarers.has(path)) +
      Number(letters(posix.parse(path).name) === name) -
      path.split("/").length / 100,
  }));
  return ranked
    .sort((a, b) => b.rank - a.rank || compareText(a.path, b.path))
    .slice(0, MOST_READ)
    .map(({ path }) => path);
}

function bestInEach(sources: Source[], mention: Mention, terms: Set<string>): Excerpt[] {
  const excerpts = sources.flatMap((source) => likeliestExcerpt(excerptsOf(source, mention), terms) ?? []);
  return excerpts.sort((a, b) => b.role - a.role);
}

/** The method that `Class.method` names, however many other classes have one of that name. */
async function memberIn(
  tree: Tree,
  mention: Mention,
  terms: Set<string>,
  cited: Source[],
  likelihood: Likelihood,
): Promise<Excerpt | undefined> {
  const { ref, owner } = mention;
  if (!owner) return undefined;
  const paths = worthReading(
    { ref: owner, kind: "name" },
    await tree.pathsWith(`${ref} ${owner}`),
    likelihood,
  );
  const sources = [
    ...cited.filter(({ path }) => kindOf(path) !== "prose"),
    ...(await tree.sources(paths.filter((path) => kindOf(path) !== "test"))),
  ];
  const methodsIn = (source: Source) =>
    excerptsOf(source, mention).filter((place) => place.role === Role.declares && isInOwner(mention, place));
  return sources
    .values()
    .map((source) => likeliestExcerpt(methodsIn(source), terms))
    .find(Boolean);
}

function definitionIn(cited: Source[], mention: Mention, terms: Set<string>): Excerpt | undefined {
  const [best] = bestInEach(cited, mention, terms).filter(
    ({ source }) => mention.kind !== "word" || kindOf(source.path) !== "prose",
  );
  if (best?.role !== Role.assigns) return best?.role === Role.declares ? best : undefined;
  return isLocalWord(best, mention) ? undefined : best;
}

/** Whether a plain word is only a variable inside a function. */
export function isLocalWord(excerpt: Excerpt, mention: Mention): boolean {
  const isKey = /^\S+:/.test(codeOf(excerpt));
  return mention.kind === "word" && excerpt.role === Role.assigns && !isKey && !isSetting(excerpt, mention);
}

function bestExcerpt(
  mention: Mention,
  terms: Set<string>,
  cited: Source[],
  holderCount: number,
  likeliest: Source[],
): Excerpt | undefined {
  const all = bestInEach(likeliest, mention, terms);
  const outsideTests = all.filter(({ source }) => kindOf(source.path) !== "test");
  const found = outsideTests.length || mention.kind !== "name" ? outsideTests : all;
  const [best] = found;
  if (mention.isScript) return found.find(({ role }) => role === Role.assigns);
  if (mention.kind === "word") {
    const definitions = found.filter(
      (excerpt) =>
        excerpt.role === Role.declares || (isSetting(excerpt, mention) && holderCount <= MOST_READ),
    );
    return definitions.length <= MOST_DEFINERS ? definitions[0] : undefined;
  }
  if (best?.role === Role.declares) return best;
  return (
    bestInEach(cited, mention, terms)[0] ??
    (best?.role === Role.assigns || holderCount <= MOST_USERS ? best : undefined)
  );
}

/**
 * A name that stands in a function or file that the note names means that one, and not a namesake that another file
 * sets or uses. A plain word counts there only as a variable, or as an item in a configuration file.
 */
function preferLocal(
  mention: Mention,
  found: Excerpt | undefined,
  terms: Set<string>,
  declarations: Excerpt[],
  cited: Source[],
): Excerpt | undefined {
  const files = cited.filter(({ path }) => kindOf(path) !== "prose");
  const isNear = [...files, ...declarations.map(({ source }) => source)].includes(found?.source as Source);
  if (isNear || mention.kind === "text" || mention.isScript) return found;
  const inside = declarations.flatMap(({ source, start, end }) =>
    excerptsOf(source, mention).filter((place) => start < place.start && place.start < end),
  );
  const local = likeliestExcerpt(inside, terms) ?? bestInEach(files, mention, terms)[0];
  if (!local) return found;
  const isItem = local.role === Role.uses && kindOf(local.source.path) === "config";
  return mention.kind === "name" || local.role >= Role.assigns || isItem ? local : undefined;
}

/** As opposed to a local variable: a constant, a key in a configuration file, or something at the top level. */
function isSetting({ role, source, start }: Excerpt, { ref }: Mention): boolean {
  const isTopLevel = /\S/.test(source.code[source.code.lastIndexOf("\n", start) + 1] ?? "");
  return (
    role === Role.assigns && (ref === ref.toUpperCase() || kindOf(source.path) === "config" || isTopLevel)
  );
}

/** A value counts inside code that the note names, in a cited file under a key that shares a word with the note, or as a number in a cited configuration file. */
function valueExcerpt(
  mention: Mention,
  terms: Set<string>,
  named: Excerpt[],
  cited: Source[],
): Excerpt | undefined {
  const sources = new Set([...named.map(({ source }) => source), ...cited]);
  return [...sources]
    .flatMap((source) => excerptsOf(source, mention))
    .find((excerpt) => {
      const { source, start, role } = excerpt;
      const [, key = ""] = /^([\w$-]+)["']?\s*[:=]/.exec(codeOf(excerpt)) ?? [];
      if (cited.includes(source) && kindOf(source.path) !== "prose" && sharedTerms(terms, key) > 0)
        return true;
      if (cited.includes(source) && kindOf(source.path) === "config" && /^\d[\d.]/.test(mention.ref))
        return true;
      const isInNamed = named.some(
        (other) => other.source === source && other.start <= start + 1 && start < other.end,
      );
      return isInNamed && role > Role.refers && mention.ref.length > 1;
    });
}
