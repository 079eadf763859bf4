import type { Mention } from "../mentions/index.ts";
import type { Tree } from "../repository/index.ts";
import { codeOf, type Excerpt, excerptsOf, kindOf, Role, type Source } from "../source/index.ts";

const MOST_READ = 40;
const MOST_CLASSES = 20;

const CLASS =
  /^\s*(?:[\w@()]+\s+)*?(?:enum\s+class|class|struct|trait|interface|module|object|enum|record|extension|impl(?:<[^>]*>)?(?:\s.*\sfor)?)\s+([\w$]+)/;
const FUNCTION =
  /^\s*(?:[\w()]+\s+)*(?:def|function|fn|func|fun|const|let|var)\b|^\s*\w.*\)\s*(?::[^=]*)?\{\s*$/;
/** From a class's name to its body, and the lines that mix another class into it. */
const ANCESTRY =
  /^(?:\([^)]*\)|[^{\n]|\n\s*(?=extends|implements|with|:))*|(?<=\n\s*(?:include|extend|prepend|use) ).*/g;

/** The class that a place is directly in, going by indentation. `self.x` and `this.x` are in it from any method. */
export function classOf({ source: { code }, start }: Excerpt): string | undefined {
  const lines = code.slice(0, start + 1).split("\n");
  const own = lines.pop() ?? "";
  const isOnSelf = /\b(?:self|this)\..$/.test(own);
  const indent = own.search(/\S/);
  for (const line of lines.reverse()) {
    const depth = line.search(/\S/);
    if (depth < 0 || depth >= indent) continue;
    const name = CLASS.exec(line.slice(0, 300))?.[1];
    if (name) return name;
    if (FUNCTION.test(line.slice(0, 300)) && (!isOnSelf || depth === 0)) return undefined;
  }
  return undefined;
}

/** Whether the note wrote `Class.member`, and this place is in that class. */
export function isInOwner({ owner }: Mention, place: Excerpt): boolean {
  return owner !== undefined && classOf(place) === owner;
}

/**
 * The places of a member in its class, or in the nearest ancestor that defines it; failing that, where they use it.
 * There is no answer if the class itself is not found. `home` is the file that had it.
 */
export async function placesOfMember(
  mention: Mention,
  home: Source | undefined,
  tree: Tree,
): Promise<Excerpt[] | undefined> {
  const family = mention.owner ? await classesNamed(mention.owner, home, tree) : [];
  if (family.length === 0) return undefined;
  const uses: Excerpt[] = [];
  for (const { name, declaration } of family) {
    const { source } = declaration;
    // The lines of a long string can throw the indentation off, so the class's extent counts too.
    const isInside = ({ start, role }: Excerpt) =>
      role === Role.declares && declaration.start < start && start < declaration.end;
    const places = excerptsOf(source, mention).filter((place) => isInside(place) || classOf(place) === name);
    if (places.some(({ role }) => role >= Role.assigns)) return places;
    uses.push(...places);
    for (const written of codeOf(declaration)
      .match(ANCESTRY)
      ?.join(" ")
      .slice(name.length)
      .match(/\b_*[A-Z]\w*/g) ?? []) {
      const imported = new RegExp(`(\\w+) as ${written}\\b`).exec(source.code)?.[1];
      const isElsewhere = imported !== undefined || written === name;
      for (const base of await classesNamed(imported ?? written, isElsewhere ? undefined : source, tree)) {
        const isKnown = family.some(
          (known) =>
            known.name === base.name && known.declaration.source.path === base.declaration.source.path,
        );
        if (!isKnown && family.length < MOST_CLASSES) family.push(base);
      }
    }
  }
  return uses;
}

/** The class of that name in `near`, or else those in other files. */
async function classesNamed(
  name: string,
  near: Source | undefined,
  tree: Tree,
): Promise<{ name: string; declaration: Excerpt }[]> {
  const declaredIn = (source: Source) =>
    excerptsOf(source, { ref: name, kind: "name" })
      .filter(
        ({ start }) =>
          CLASS.exec(
            source.code.slice(source.code.lastIndexOf("\n", start) + 1, start + name.length),
          )?.[1] === name,
      )
      .map((declaration) => ({ name, declaration }));
  const here = near ? declaredIn(near) : [];
  if (here.length > 0) return here;
  const { all, declaring } = await tree.pathsWith(name);
  const paths = [...new Set([...declaring, ...all])].filter((path) => kindOf(path) !== "test");
  return (await tree.sources(paths.slice(0, MOST_READ))).flatMap(declaredIn);
}
