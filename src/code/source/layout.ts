// The punctuation that formatters add and remove without changing what the code does.
import type { Token } from "./token.ts";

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
  isOutermost: boolean;
}

const HAS_EXPRESSIONS =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rs|go|java|kts?|scala|cs|php|rb|swift|dart|[ch](?:pp)?|cc|zig|s?css)$/;
const HAS_LISTS = /\.(?:json[c5]?|toml|ya?ml|tf)$/;
const OPERATOR = /^(?:=>|->|[=!]==?|[<>+*/%&|^:-]=|&&|\|\||\?[?.]|\*\*|<<|>>|\/\/|::|\.\.\.?)$/;

const LOOSE = [
  "; ) ] } return import assert throw case elif while except",
  ", ( [ {",
  "= += -= *= /= %= &= |= ^= := => : lambda yield async for ...",
  "? if else",
  "|| or ??",
  "&& and",
  "not",
];
const [ASSIGNMENT, OR, AND] = [2, 4, 5];
const COMPARISONS = "== != === !== < > <= >= in is instanceof ..";
const UNARY = "** ! ~ await typeof new";
/** Of a call, an index or a member. */
const TIGHTEST = 100;

type Precedence = Map<string, number>;

/** From the loosest operators to the tightest. */
const levels = (...tighter: string[]): Precedence =>
  new Map([...LOOSE, ...tighter, UNARY].flatMap((level, i) => level.split(" ").map((text) => [text, i])));
const AS_IN_C = levels(
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in is instanceof as",
  "<< >>",
  "+ -",
  "* / % //",
);
/** Languages differ in where the bit operators and `as` stand. */
const PRECEDENCES: [files: RegExp, Precedence][] = [
  [/\.(?:go|swift)$/, levels(COMPARISONS, "+ - | ^", "* / % << >> &")],
  [/\.(?:rs|kts?)$/, levels(COMPARISONS, "|", "^", "&", "<< >>", "+ -", "* / %", "as")],
  [/\.(?:pyi?|rb)$/, levels(`${COMPARISONS} as`, "|", "^", "&", "<< >>", "+ -", "* / % //")],
];
const LEFT_ASSOCIATIVE = /^(?:\|\|?|&&?|or|and|\?\?|[-+*/%^]|\/\/|<<|>>)$/;

/** Sets `isLayout`. `code` has no comments, and may be a fragment that starts or ends inside brackets. */
export function markLayout(path: string, code: Token[]): void {
  const hasExpressions = HAS_EXPRESSIONS.test(path);
  if (!hasExpressions && !HAS_LISTS.test(path)) return;
  const [isPython, isRust, isScript] = [/\.pyi?$/, /\.rs$/, /\.[cm]?[jt]sx?$/].map((files) =>
    files.test(path),
  );
  const precedence = PRECEDENCES.find(([files]) => files.test(path))?.[1] ?? AS_IN_C;
  const units = unitsOf(code);
  const drop = (...places: number[]) => {
    for (const token of places.flatMap((at) => units[at]?.tokens ?? [])) token.isLayout = true;
  };
  const textAt = (at: number) => units[at]?.text ?? "";
  const open: Group[] = [];
  const close = (group: Group, at: number) => {
    const before = textAt(group.at - 1);
    if (hasExpressions && textAt(group.at) === "(") {
      // `new Pool()`, `class Pool():`, an element of JSX, and a tuple.
      const isOptional =
        at === group.at + 1
          ? textAt(group.at - 2) === (isScript ? "new" : isPython ? "class" : undefined)
          : isScript
            ? textAt(group.at + 1) === "<" && textAt(at - 1) === ">" && !isCall(units, group.at)
            : isPython && isBareTuple(units, group, at);
      const outer = open.at(-1);
      const isBareNew =
        isScript &&
        textAt(group.at + 1) === "new" &&
        group.loosest === precedence.get("new") &&
        !isCall(units, group.at);
      if (isOptional || isBareNew) drop(group.at, at);
      else if (groupsNothing(units, group, at, precedence)) {
        drop(group.at, at);
        // Of `((a + b)) * c`, one pair is needed.
        if (outer) outer.loosest = Math.min(outer.loosest, group.loosest);
      }
    }
    // Prettier keeps a space at the end of a line of JSX as `{" "}`.
    if (
      isScript &&
      textAt(group.at) === "{" &&
      at === group.at + 2 &&
      before !== "=" &&
      isOneSpace(units[at - 1])
    )
      drop(group.at, at - 1, at);
    // rustfmt puts a match arm or a closure in braces if it takes several lines.
    if (isRust && textAt(group.at) === "{" && !group.hasStatements && /^(?:=>|\|\|?)$/.test(before))
      drop(group.at, at);
  };
  for (const [at, { text, tokens }] of units.entries()) {
    const group = open.at(-1);
    const bracket = textAt(group?.at ?? -1);
    if (/^[([{]$/.test(text))
      open.push({ at, loosest: Infinity, commas: 0, hasStatements: false, isOutermost: !group });
    else if (/^[)\]}]$/.test(text)) {
      if (group) close(open.pop() as Group, at);
    } else if (text === ";" && hasExpressions && bracket !== "(" && bracket !== "[") {
      drop(at);
      if (group) group.hasStatements = true;
    } else if (text === "," && /^(?:[)\]}]|>*)$/.test(textAt(at + 1))) {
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
      /^[{,;]?$/.test(textAt(at - 1))
    )
      for (const mark of [tokens[0], tokens[2] as Token]) mark.isLayout = true;
    else if (isPython && text === "u" && textAt(at + 1) === "string") drop(at);
    // `0.5` is `.5`.
    else if (text === "0" && textAt(at + 1) === "." && textAt(at - 1) !== "." && /^\d/.test(textAt(at + 2)))
      drop(at);
    else if (group && text !== ":") {
      group.loosest = Math.min(group.loosest, precedence.get(text) ?? Infinity);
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
    if (last && token.within === "string" && token.spacing === "exact" && last.text === "string")
      last.tokens.push(token);
    else if (last && token.within === "code" && !token.space && OPERATOR.test(last.text + token.text)) {
      last.text += token.text;
      last.tokens.push(token);
    } else {
      // A member may be called `new` or `or`.
      const isMember = /^(?:\??\.|::)$/.test(last?.text ?? "") && /^[a-z]/.test(token.text);
      units.push({
        text: token.within === "string" ? "string" : isMember ? "member" : token.text,
        tokens: [token],
      });
    }
  }
  return units;
}

const startsStatement = (unit?: Unit) => !unit || unit.tokens[0]?.indent !== undefined;
const isOperand = (text: string) => /^[\p{L}\p{N}_$]/u.test(text) && !AS_IN_C.has(text);
const isOneSpace = (unit?: Unit) => unit?.tokens.length === 2 && unit.tokens[1]?.space === " ";

/** Whether the parenthesis at `at` holds arguments or parameters. */
function isCall(units: Unit[], at: number): boolean {
  const before = units[at - 1]?.text ?? "";
  if (startsStatement(units[at])) return false;
  const isAttached = !units[at]?.tokens[0]?.space;
  const isMacro = before === "!" && isOperand(units[at - 2]?.text ?? "");
  return isOperand(before) || /^[)\]]$/.test(before) || (isAttached && (/^>+$/.test(before) || isMacro));
}

/** In Python, `(a, b) = (c, d)` and `for (a, b) in` need no parentheses. */
function isBareTuple(units: Unit[], { at, commas, isOutermost }: Group, end: number): boolean {
  const [before, after] = [units[at - 1]?.text, units[end + 1]?.text];
  if (before === "for") return after === "in";
  const isWhole =
    (startsStatement(units[at]) || before === "=") && (startsStatement(units[end + 1]) || after === "=");
  return isOutermost && commas > 0 && isWhole;
}

/** Whether what the parentheses hold binds more tightly than the operators on both sides of them. */
function groupsNothing(units: Unit[], { at, loosest }: Group, end: number, precedence: Precedence): boolean {
  if (isCall(units, at) || (end === at + 1 && end < units.length)) return false;
  const [before, after] = [units[at - 1]?.text ?? ";", units[end + 1]?.text ?? ";"];
  const left = startsStatement(units[at]) ? 0 : (precedence.get(before) ?? TIGHTEST);
  // Without semicolons, the next statement follows at once. Only Python has `if` and `for` as operators.
  const isKeyword = precedence === AS_IN_C && /^(?:if|for|else|yield)$/.test(after);
  const isEnd =
    isKeyword ||
    startsStatement(units[end + 1]) ||
    isOperand(after) ||
    /^(?:\{|async|await|new)$/.test(after);
  const right = isEnd ? 0 : /^[([]$/.test(after) ? TIGHTEST : (precedence.get(after) ?? TIGHTEST);
  if (before === "?" && after === ":") return loosest >= ASSIGNMENT;
  // `a = (b = c)` and `a && (b && c)` do the same without.
  const isFreeOnLeft = loosest > left || (loosest === left && [ASSIGNMENT, OR, AND].includes(left));
  return isFreeOnLeft && (loosest > right || (loosest === right && LEFT_ASSOCIATIVE.test(after)));
}
