import { isScriptCommand, type Mention, pathOf, termsOf } from "../mentions/index.ts";
import type { Holders, Tree } from "../repository/index.ts";
import { type Excerpt, excerptsOf, kindOf, Role } from "../source/index.ts";
import { dependenciesIn } from "./dependencies.ts";
import { likelihoodFrom, resolvePath, worthReading } from "./likely-files.ts";
import {
  bestExcerpt,
  definitionIn,
  isOfOtherClass,
  likeliestExcerpt,
  memberIn,
  preferLocal,
  scriptIn,
  valueExcerpt,
} from "./meant-excerpt.ts";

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
    if (path && !places.has(mention.ref)) places.set(mention.ref, { mention, path, excerpt });
  };
  const inCode = () =>
    [...places.values()].flatMap(({ mention, excerpt }) => (excerpt ? { mention, excerpt } : []));

  for (const mention of ofKind("path")) add(mention, undefined, pathFor(mention));
  const cited = await tree.sources(
    [...new Set(places.values().map(({ path }) => path))].filter((path) => kindOf(path) !== "generated"),
  );
  const found = await Array.fromAsync(holders, async ([mention, holding]) => {
    const likeliest = () => tree.sources(worthReading(mention, holding, likelihood));
    if (mention.runner)
      return { mention, excerpt: scriptIn([...cited, ...(await likeliest())], mention, mention.runner) };
    const member = await memberIn(tree, mention, terms, cited, likelihood);
    if (member) return { mention, member, excerpt: member };
    const excerpt =
      definitionIn(cited, mention, terms) ??
      bestExcerpt(mention, terms, cited, holding.all.length, await likeliest());
    return {
      mention,
      excerpt: excerpt && (await isOfOtherClass(mention, excerpt, tree)) ? undefined : excerpt,
    };
  });
  const declarations = found.flatMap(({ excerpt }) => (excerpt?.role === Role.declares ? excerpt : []));
  for (const { mention, member, excerpt: anywhere } of found) {
    const excerpt = mention.runner ? anywhere : preferLocal(mention, anywhere, terms, declarations, cited);
    // `send` adds nothing to `res.send`.
    const isRepeat = inCode().some(
      ({ excerpt: { source, end } }) => source === excerpt?.source && end === excerpt.end,
    );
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
  const named = inCode();
  for (const mention of ofKind("value")) add(mention, valueExcerpt(mention, terms, named, cited));
  return [...places.values()];
}
