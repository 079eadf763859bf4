import { posix } from "node:path";
import { type Mention, namesPackage } from "../mentions/index.ts";
import type { Tree } from "../repository/index.ts";
import type { Source } from "../source/index.ts";

/** `"left-pad": "^1.3.0"`, `serde = "1.0"` or `serde = { version = "1" }`. */
const NAME_AND_VERSION =
  /(?:^|[{,])[ \t]*"?([@\w][\w./-]*)(?="?\s*[:=]\s*(?:["'][~^>=]*\d+[."']|\{[^}\n]{0,300}\bversion\b))/gm;
/** Each manifest, with a pattern that captures the names of its dependencies. */
const MANIFESTS: Record<string, RegExp[]> = {
  "package.json": [NAME_AND_VERSION],
  "composer.json": [NAME_AND_VERSION],
  "Cargo.toml": [NAME_AND_VERSION],
  // A requirement with a version or a condition, or any in the list of `dependencies`.
  "pyproject.toml": [
    NAME_AND_VERSION,
    /["'](\w[\w.-]*)(?:\[[\w, -]+\])?\s*(?:[><=~!]=?\s*\d|;)/g,
    /["'](?<=\bdependencies\s*=\s*\[(?:\s*"[^"\n]*",)*\s*")(\w[\w.-]*)/g,
  ],
  "requirements.txt": [/^(\w[\w.-]*)(?=[\s[;><=~!]|$)/gm],
  Gemfile: [/^[ \t]*gem +["']([\w-]+)/gm],
  // A module goes by its whole path, or by its last step.
  "go.mod": [/(?<![\w./-])([\w.-]+\/[\w./-]+) v\d/g, /\/([\w.-]+)(?:\/v\d+)? v\d[^\s]*[ \t]*$/gm],
};
const NOT_DEPENDENCIES = ["version", "node", "npm", "python"];

/** The words of a note that name a dependency of the repository, or of the package that `folder` is in. */
export async function dependenciesIn(
  text: string,
  tree: Tree,
  folder: string,
): Promise<{ mention: Mention; manifest: Source }[]> {
  const steps = folder.split("/").filter(Boolean);
  const folders = [...steps.map((_, i) => `${steps.slice(0, steps.length - i).join("/")}/`), ""];
  const paths = folders.flatMap((above) => Object.keys(MANIFESTS).map((name) => above + name));
  return (await tree.sources(paths)).flatMap((manifest) =>
    manifest
      .cached("dependencies", "", () => namesIn(manifest))
      .filter((ref) => namesPackage(text, ref) && !NOT_DEPENDENCIES.includes(ref))
      .map((ref) => ({ mention: { ref, kind: "name" as const }, manifest })),
  );
}

function namesIn({ path, code }: Source): string[] {
  const patterns = MANIFESTS[posix.basename(path)] ?? [];
  return patterns.flatMap((pattern) => [...code.matchAll(pattern)].flatMap(([, name]) => name ?? []));
}
