import type { Source } from "./source.ts";

const LONGEST_ENUM = 20_000;

/** In Go, a line of a struct, an interface or a `const` block. A parameter's line ends in a comma. */
const GO_REST_OF_LINE = /^(?:(?:\([^()\n]*\))?[ \t]+\*?[\w[(][^\n]*[^,\s])?[ \t]*(?:\n|$)/;
/** `public bool IsHidden { get; }`, `private int size;` */
const MODIFIER_AND_TYPE = /^\s*(?:public|private|protected|internal)\s+(?:[\w<>[\],.?]+\s+)+$/;
/** In Java and C#, what comes before and after the name of a method that has no body. */
const RETURN_TYPE = /^\s*(?!(?:return|await|new|else|throw|yield|assert)\b)\w(?:[\w<>[\],.? ]*[\w>\]?])? +$/;
const PARAMETERS = /^(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*\)(?:\s*throws [\w\s.,]+)?;/;
/** The same in TypeScript, where the return type comes last. */
const MODIFIERS = /^\s+(?:(?:public|protected|abstract) )*$/;
const PARAMETERS_AND_TYPE = /^\??(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*\): /;

/**
 * Whether the name at `offset` is declared as a field, an enum's member or an interface's method, which take no
 * keyword, value or body. `before` is the start of its line, and `after` the rest of its statement.
 */
export function declaresField(
  { path, code }: Source,
  offset: number,
  before: string,
  after: string,
): boolean {
  if (/\.(?:java|cs)$/.test(path) && RETURN_TYPE.test(before) && PARAMETERS.test(after)) return true;
  if (/\.[cm]?tsx?$/.test(path) && MODIFIERS.test(before) && PARAMETERS_AND_TYPE.test(after)) return true;
  if (MODIFIER_AND_TYPE.test(before)) return /^\s*[{;=]/.test(after);
  if (path.endsWith(".go")) return /^\s+$/.test(before) && GO_REST_OF_LINE.test(after);
  return /(?:^|[{,])\s*$/.test(before) && isInEnum(code.slice(Math.max(0, offset - LONGEST_ENUM), offset));
}

/** Whether the code ends directly inside the braces of an enum. */
function isInEnum(code: string): boolean {
  const start = code.lastIndexOf("enum ");
  const [, body] = /^enum [\w\s:<>,']+\{(.*)/s.exec(start < 0 ? "" : code.slice(start)) ?? [];
  return body !== undefined && !/[{}();]/.test(body.replace(/\([^()]*\)|\{[^{}]*\}/g, ""));
}
