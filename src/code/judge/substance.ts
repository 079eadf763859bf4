// What is left of an excerpt's meaning without the parts that no note is about.
import { type Excerpt, meaningAt, Role } from "../source/index.ts";

type Range = [start: number, end: number];

const TYPE = String.raw`(?:[\w."'|? ]|\[(?:[^[\]]|\[(?:[^[\]]|\[[^\]]*\])*\])*\]|<[^<>\n]*>)+`;
const SIGNATURE = /(?:^[\w$]+|\b(?:def|function) +[\w$]*)\s*\((?:[^()]|\([^()]*\))*\)/g;
/** An object among the parameters is matched too, so that its values are not taken for types. */
const PARAMETER_TYPE = new RegExp(
  String.raw`\{[^{}]*\}|(\??:(?<=[(,]\s*(?:\w+ )?[*.]*[\w$]+\??:|\}:)${TYPE})`,
  "g",
);
const VARIABLE_TYPE = String.raw`:(?<=(?:^|\n *|(?:const|let|var|private|public|protected|readonly|static) )(?!(?:else|try|except|finally|default):)[\w$.]+:)${TYPE}(?==[^=>])`;
const OTHER_TYPES: [files: RegExp, RegExp][] = [
  [/\.pyi?$/, new RegExp(String.raw`((?<=\)) *->${TYPE}(?=:)|${VARIABLE_TYPE})`, "g")],
  [/\.[cm]?tsx?$/, new RegExp(String.raw`((?<=\)):${TYPE}(?=\{|=>)|${VARIABLE_TYPE})`, "g")],
];
const MANIFEST =
  /(?:^|\/)(?:(?:package|composer)\.json|(?:Cargo|pyproject)\.toml|requirements[^/]*\.txt|setup\.(?:py|cfg)|Gemfile|go\.mod|pom\.xml)$|\.(?:gradle(?:\.kts)?|gemspec|\w+proj)$/;
/** Three numbers. An address has four. */
const VERSION = /([~^<>=]*(?<![\w.])v?\d+\.\d+\.\d+(?!\.?\d)[\w.-]*)/g;

/** Without type annotations, `var` or `const`, and a manifest's version numbers: a note that cares gives the version. */
export function substanceOf(excerpt: Excerpt): string[] {
  return excerpt.source.cached("substance", `${excerpt.start} ${excerpt.end} ${excerpt.role}`, () => {
    const ranges = [...typesIn(excerpt), ...versionsIn(excerpt)];
    return meaningAt(
      excerpt,
      ({ text, start, within }) =>
        !(within === "code" && /^(?:var|let|const)$/.test(text)) &&
        !ranges.some((range) => range[0] <= start && start < range[1]),
    );
  });
}

function typesIn({ source, start, end, role }: Excerpt): Range[] {
  const [, otherTypes] = OTHER_TYPES.find(([files]) => files.test(source.path)) ?? [];
  if (!otherTypes) return [];
  const outline = source.outline.slice(start, end);
  // A call looks like the signature that a definition starts with.
  const signatures = [...outline.matchAll(SIGNATURE)].filter(
    ({ index }) => index > 0 || role === Role.declares,
  );
  return [
    ...signatures.flatMap(({ 0: signature, index }) => rangesOf(PARAMETER_TYPE, signature, start + index)),
    ...rangesOf(otherTypes, outline, start),
  ];
}

function versionsIn({ source, start, end }: Excerpt): Range[] {
  return MANIFEST.test(source.path) ? rangesOf(VERSION, source.code.slice(start, end), start) : [];
}

/** Of the matches that the pattern's first group takes. */
function rangesOf(pattern: RegExp, text: string, offset: number): Range[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: found, index }): Range[] =>
    found ? [[offset + index, offset + index + found.length]] : [],
  );
}
