// Which of the places that have a name is the one that a note means.

import { hasScriptsOf, type Mention, sharedTerms } from "../mentions/index.ts";
import type { Tree } from "../repository/index.ts";
import {
  codeOf,
  type Excerpt,
  excerptsOf,
  kindOf,
  occurrencesIn,
  Role,
  type Source,
  termsIn,
} from "../source/index.ts";
import { type Likelihood, MOST_READ, worthReading } from "./likely-files.ts";
import { classOf, isInOwner, placesOfMember } from "./members.ts";

/** A name that more files merely use is too common to say which code the note is about. */
const MOST_USERS = 8;
/** The same for a plain word that several files define. */
const MOST_DEFINERS = 2;

/** Of the places in one file, the definition, or else the one that has most in common with the note. */
export function likeliestExcerpt(excerpts: Excerpt[], terms: Set<string>): Excerpt | undefined {
  const role = roleAmong(excerpts);
  const best = excerpts.filter((excerpt) => excerpt.role === role);
  if (best.length < 2) return best[0];
  const shared = best.map((excerpt) => termsIn(excerpt).intersection(terms).size);
  return best[shared.indexOf(Math.max(...shared))];
}

const roleAmong = (excerpts: Excerpt[]) => excerpts.reduce((most, { role }) => Math.max(most, role), -1);

/** The files that have the mention, those that do most with it first. Choosing a place in one is slow, so that waits. */
function filesWith(sources: Source[], mention: Mention, terms: Set<string>) {
  const files: { source: Source; role: number; best(): Excerpt }[] = [];
  for (const source of sources) {
    const excerpts = excerptsOf(source, mention);
    if (excerpts.length > 0)
      files.push({
        source,
        role: roleAmong(excerpts),
        best: () => likeliestExcerpt(excerpts, terms) as Excerpt,
      });
  }
  return files.sort((a, b) => b.role - a.role);
}

/** The method that `Class.method` names, however many other classes have one of that name. */
export async function memberIn(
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
  const sources = [...cited.filter(({ path }) => kindOf(path) !== "prose"), ...(await tree.sources(paths))];
  const methodsIn = (source: Source) =>
    excerptsOf(source, mention).filter((place) => place.role === Role.declares && isInOwner(mention, place));
  return sources
    .values()
    .map((source) => likeliestExcerpt(methodsIn(source), terms))
    .find(Boolean);
}

/** Whether a place is in a class that has nothing to do with the one in the note: `Vec::new` is not `Pool::new`. */
export async function isOfOtherClass(mention: Mention, place: Excerpt, tree: Tree): Promise<boolean> {
  if (!mention.owner || mention.kind !== "word" || !classOf(place)) return false;
  const inherited = (await placesOfMember(mention, undefined, tree)) ?? [];
  return !inherited.some(({ source, start }) => source.path === place.source.path && start === place.start);
}

/** Where the first of the files that the runner reads defines the script. In JSON, a key elsewhere is something else. */
export function scriptIn(sources: Source[], mention: Mention, runner: string): Excerpt | undefined {
  const isListed = ({ source, start }: Excerpt) =>
    !/\.jsonc?$/.test(source.path) ||
    ["scripts", "tasks"]
      .flatMap((ref) => excerptsOf(source, { ref, kind: "name" }))
      .some((list) => list.start < start && start < list.end);
  return sources
    .filter(({ path }) => hasScriptsOf(runner, path))
    .flatMap((source) => excerptsOf(source, mention))
    .find((place) => place.role === Role.assigns && isListed(place));
}

export function definitionIn(cited: Source[], mention: Mention, terms: Set<string>): Excerpt | undefined {
  const file = filesWith(cited, mention, terms).find(
    ({ source }) => mention.kind !== "word" || kindOf(source.path) !== "prose",
  );
  const best = file && file.role >= Role.assigns ? file.best() : undefined;
  return best && isLocalWord(best, mention) ? undefined : best;
}

/** Whether a plain word is only a variable inside a function. */
export function isLocalWord(excerpt: Excerpt, mention: Mention): boolean {
  const isKey = /^\S+:/.test(codeOf(excerpt));
  return mention.kind === "word" && excerpt.role === Role.assigns && !isKey && !isSetting(excerpt, mention);
}

export function bestExcerpt(
  mention: Mention,
  terms: Set<string>,
  cited: Source[],
  holderCount: number,
  likeliest: Source[],
): Excerpt | undefined {
  const all = filesWith(likeliest, mention, terms);
  const outsideTests = all.filter(({ source }) => kindOf(source.path) !== "test");
  const found = outsideTests.length || mention.kind !== "name" ? outsideTests : all;
  const [first] = found;
  if (mention.kind === "word") {
    const definitions = found.filter(
      ({ role, best }) =>
        role === Role.declares ||
        (role === Role.assigns && holderCount <= MOST_READ && isSetting(best(), mention)),
    );
    return definitions.length <= MOST_DEFINERS ? definitions[0]?.best() : undefined;
  }
  if (first?.role === Role.declares) return first.best();
  const isTelling = first?.role === Role.assigns || holderCount <= MOST_USERS;
  return (filesWith(cited, mention, terms)[0] ?? (isTelling ? first : undefined))?.best();
}

/**
 * A name that stands in a function or file that the note names means that one, and not a namesake that another file
 * sets or uses. A plain word counts there only as a variable, an imported package, or an item in a configuration file.
 */
export function preferLocal(
  mention: Mention,
  found: Excerpt | undefined,
  terms: Set<string>,
  declarations: Excerpt[],
  cited: Source[],
): Excerpt | undefined {
  const files = cited.filter(({ path }) => kindOf(path) !== "prose");
  const near = [...files, ...declarations.map(({ source }) => source)];
  if (near.includes(found?.source as Source)) return found;
  if (mention.kind === "text") return found && (filesWith(near, mention, terms)[0]?.best() ?? found);
  const inside = declarations.flatMap(({ source, start, end }) =>
    excerptsOf(source, mention).filter((place) => start < place.start && place.start < end),
  );
  const local = likeliestExcerpt(inside, terms) ?? filesWith(files, mention, terms)[0]?.best();
  if (!local) return found;
  const isItem = local.role === Role.uses && kindOf(local.source.path) === "config";
  const isPackage = local.role === Role.refers && mention.ref.includes(".");
  return mention.kind === "name" || local.role >= Role.assigns || isItem || isPackage ? local : undefined;
}

/** As opposed to a local variable: a constant, a key in a configuration file, or something at the top level. */
function isSetting({ role, source, start }: Excerpt, { ref }: Mention): boolean {
  const isTopLevel = /\S/.test(source.code[source.code.lastIndexOf("\n", start) + 1] ?? "");
  return (
    role === Role.assigns && (ref === ref.toUpperCase() || kindOf(source.path) === "config" || isTopLevel)
  );
}

/**
 * A value counts inside code that the note names or on a line with such a name, in a cited file under a key that
 * shares a word with the note, or as a number in a cited configuration file.
 */
export function valueExcerpt(
  mention: Mention,
  terms: Set<string>,
  named: { mention: Mention; excerpt: Excerpt }[],
  cited: Source[],
): Excerpt | undefined {
  const sources = new Set([...named.map(({ excerpt }) => excerpt.source), ...cited]);
  return [...sources]
    .flatMap((source) => excerptsOf(source, mention))
    .find((excerpt) => {
      const { source, start, role } = excerpt;
      const [, key = ""] = /^([\w$-]+)["']?\s*[:=]/.exec(codeOf(excerpt)) ?? [];
      if (cited.includes(source) && kindOf(source.path) !== "prose" && sharedTerms(terms, key) > 0)
        return true;
      if (cited.includes(source) && kindOf(source.path) === "config" && /^\d[\d.]/.test(mention.ref))
        return true;
      const lineBefore = source.code.slice(source.code.lastIndexOf("\n", start) + 1, start);
      const isInNamed = named.some(
        ({ mention: name, excerpt: other }) =>
          other.source === source &&
          ((other.start <= start + 1 && start < other.end) || !occurrencesIn(lineBefore, name).next().done),
      );
      return isInNamed && role > Role.refers && mention.ref.length > 1;
    });
}
