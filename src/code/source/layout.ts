// The punctuation that formatters add and remove without changing what the code does.
import type { Token } from "./tokens.ts";

/** An operator, a bracket, a word or a whole string. */
interface Unit {
  text: string;
  tokens: Token[];
}

/** An open bracket. */
interface Group {
  at: number;
  /** The lowest precedence among the operators directly in it. */
  loosest: number;
  commas: number;
  hasStatements: boolean;
}

const HAS_EXPRESSIONS =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rs|go|java|kts?|scala|cs|php|rb|swift|dart|[ch](?:pp)?|cc|zig|s?css)$/;
const HAS_LISTS = /\.(?:json[c5]?|toml|ya?ml|tf)$/;
const OPERATOR = /^(?:=>|->|[=!]==?|[<>+*/%&|^:-]=|&&|\|\||\?[?.]|\*\*|<<|\/\/|::|\.\.\.?)$/;

const LEVELS = [
  "; ) ] } return import assert throw case elif while",
  ", ( [ {",
  "= += -= *= /= %= &= |= ^= := => : lambda yield async for ...",
  "? if else",
  "|| or ??",
  "&& and",
  "not",
  "== != === !== < > <= >= in is instanceof as | ^ & << ..",
  "+ -",
  "* / % //",
  "** ! ~ await typeof new",
];
/** From the loosest operators to the tightest. Comparisons and bit operators share a level, as languages differ. */
const PRECEDENCE = new Map(LEVELS.flatMap((level, i) => level.split(" ").map((text) => [text, i] as const)));
/** Of a call, an index or a member. */
const TIGHTEST = LEVELS.length;
const LEFT_ASSOCIATIVE = new Set(["||", "&&", "+", "*"].map((text) => PRECEDENCE.get(text)));

/** Sets `isLayout`. `code` has no comments, and may be a fragment that starts or ends inside brackets. */
export function markLayout(path: string, code: Token[]): void {
  const hasExpressions = HAS_EXPRESSIONS.test(path);
  if (!hasExpressions && !HAS_LISTS.test(path)) return;
  const [isPython, isRust, isScript] = [/\.pyi?$/, /\.rs$/, /\.[cm]?[jt]sx?$/].map((files) =>
    files.test(path),
  );
  const units = unitsOf(code);
  const drop = (...places: number[]) => {
    for (const token of places.flatMap((at) => units[at]?.tokens ?? [])) token.isLayout = true;
  };
  const textAt = (at: number) => units[at]?.text ?? "";
  const open: Group[] = [];
  const close = (group: Group, at: number) => {
    if (hasExpressions && textAt(group.at) === "(" && groupsNothing(units, group, at)) drop(group.at, at);
    // rustfmt puts a match arm or a closure in braces if it takes several lines.
    if (
      isRust &&
      textAt(group.at) === "{" &&
      !group.hasStatements &&
      /^(?:=>|\|\|?)$/.test(textAt(group.at - 1))
    )
      drop(group.at, at);
  };
  for (const [at, { text, tokens }] of units.entries()) {
    const group = open.at(-1);
    const bracket = textAt(group?.at ?? -1);
    if (/^[([{]$/.test(text)) open.push({ at, loosest: Infinity, commas: 0, hasStatements: false });
    else if (/^[)\]}]$/.test(text)) {
      if (group) close(open.pop() as Group, at);
    } else if (text === ";" && hasExpressions && bracket !== "(" && bracket !== "[") {
      drop(at);
      if (group) group.hasStatements = true;
    } else if (text === "," && /^[)\]}>]?$/.test(textAt(at + 1))) {
      const isTupleOfOne =
        (isPython || isRust) &&
        group?.commas === 0 &&
        bracket === "(" &&
        textAt(at + 1) === ")" &&
        !isCall(units, group.at) &&
        textAt(group.at - 1) !== "import";
      if (isTupleOfOne) group.loosest = 0;
      else drop(at);
    } else if (text === "," && bracket === "{" && hasExpressions && !isPython) drop(at);
    else if (isScript && text === "|" && /^[=:(<]$/.test(textAt(at - 1))) drop(at);
    else if (
      isScript &&
      tokens.length === 3 &&
      tokens[0]?.isQuoteMark &&
      textAt(at + 1) === ":" &&
      /^[{,]$/.test(textAt(at - 1))
    )
      for (const mark of [tokens[0], tokens[2] as Token]) mark.isLayout = true;
    else if (group && text !== ":") {
      group.loosest = Math.min(group.loosest, PRECEDENCE.get(text) ?? Infinity);
      if (text === ",") group.commas++;
    }
  }
  for (const group of open) close(group, units.length);
}

function unitsOf(code: Token[]): Unit[] {
  const units: Unit[] = [];
  for (const token of code) {
    const last = units.at(-1);
    if (token.isLayout && token.within === "code") continue;
    if (last && token.within === "string" && token.spacing === "exact") last.tokens.push(token);
    else if (last && token.within === "code" && !token.space && OPERATOR.test(last.text + token.text)) {
      last.text += token.text;
      last.tokens.push(token);
    } else units.push({ text: token.within === "string" ? "string" : token.text, tokens: [token] });
  }
  return units;
}

const startsStatement = (unit?: Unit) => !unit || unit.tokens[0]?.indent !== undefined;
const isOperand = (text: string) => /^[\p{L}\p{N}_$]/u.test(text) && !PRECEDENCE.has(text);

/** Whether the parenthesis at `at` holds arguments or parameters. */
function isCall(units: Unit[], at: number): boolean {
  const before = units[at - 1]?.text ?? "";
  if (startsStatement(units[at])) return false;
  const isAttached = !units[at]?.tokens[0]?.space;
  const isMacro = before === "!" && isOperand(units[at - 2]?.text ?? "");
  return isOperand(before) || /^[)\]]$/.test(before) || (isAttached && (before === ">" || isMacro));
}

/** Whether what the parentheses hold binds more tightly than the operators on both sides of them. */
function groupsNothing(units: Unit[], { at, loosest }: Group, end: number): boolean {
  if (isCall(units, at) || (end === at + 1 && end < units.length)) return false;
  const [before, after] = [units[at - 1]?.text ?? ";", units[end + 1]?.text ?? ";"];
  const left = startsStatement(units[at]) ? 0 : (PRECEDENCE.get(before) ?? TIGHTEST);
  const isEnd = startsStatement(units[end + 1]) || isOperand(after) || /^(?:\{|async|await|new)$/.test(after);
  const right = isEnd ? 0 : /^[([]$/.test(after) ? TIGHTEST : (PRECEDENCE.get(after) ?? TIGHTEST);
  return loosest > left && (loosest > right || (loosest === right && LEFT_ASSOCIATIVE.has(right)));
}
