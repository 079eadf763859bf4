import { shortHash } from "../../base/hash.ts";
import { lineOf, type Mention, termsOf } from "../mentions/index.ts";
import { declaresField } from "./fields.ts";
import { kindOf } from "./file-kinds.ts";
import { depthAt, lineStart } from "./indentation.ts";
import { occurrencesIn } from "./occurrences.ts";
import { shapeOf } from "./quote-shape.ts";
import { hasText, placesOfQuote } from "./quotes.ts";
import type { Source } from "./source.ts";
import type { Token } from "./token.ts";
import { meaningOf, tokensBetween } from "./tokens.ts";

/** The code at one place where a mention occurs: a function with its body, a setting with its value, a call. */
export interface Excerpt {
  source: Source;
  start: number;
  end: number;
  role: Role;
  /** Kept by `hashOf` and `termsIn`. */
  hash?: string;
  terms?: Set<string>;
}

/** What a place does with a name, from the least telling to the most. An import or a message only `refers` to it. */
export const Role = { refers: 0, uses: 1, assigns: 2, declares: 3 } as const;
export type Role = (typeof Role)[keyof typeof Role];

/** Starts each hash. Raise it when the same code comes to hash otherwise, and go on reading the old ones. */
const HASH_VERSION = "02";
const MOST_PLACES = 200;
const LONGEST_EXCERPT = 40_000;
const LONGEST_LINE = 300;

/** Files in which a message need not be in quotes. */
const HAS_BARE_TEXT = /\.(?:ya?ml|md|properties|html|[jt]sx)$/;
const IMPORT =
  /^\s*(?:import|from|use|using|require|#\s*include)\b(?!\s*[:=])|[=:]\s*require\(|^\s*(?:module\.)?exports(?:\.\w+)?\s*=\s*[\w.]+;?\s*$/;
const KEYWORD =
  /\b(?:function\*?|def[pn]?|defmodule|class|fn|func(?:\s*\([^)]*\))?|fun|sub|interface|type|struct|enum|trait|module|object|record|define|table|TABLE|macro_rules!)\s+(?:self\.)?$/;
const VARIABLE =
  /\b(?:const|let|var|val|static|final|export|readonly|local|ENV|ARG)\s+(?:[\w<>[\]]+\s+)?\$?$/;
const MODIFIERS =
  /^\s*(?!(?:return|await|new|else|throw|yield|if|while|for|with|elif|case|match)\b)(?:[\w<>[\],*&:?]+\s+)*[*&]?$/;
const FUNCTION_VALUE =
  /^\s*[:=]\s*(?:async\s*)?(?:function|class|lambda|func\b|(?:(?:<[^()]*>)?\([^()]*\)|\w+)[^\n=]{0,80}=>)/;
const TARGET = /(?:^|[{,])\s*(?:- )?(?:[\w$@]+(?:\.|->))*[$@]?\[?["']?$/;

/** Each place in the code, outside comments, where the mention occurs. */
export function excerptsOf(source: Source, mention: Mention): Excerpt[] {
  return source.cached(mention.kind, mention.ref, () => findExcerpts(source, mention));
}

function findExcerpts(source: Source, mention: Mention): Excerpt[] {
  if (mention.kind === "line") return excerptAtLine(source, lineOf(mention));
  if (mention.kind === "quote")
    return placesOfQuote(source, mention.ref).map(({ start, end, shape }) => ({
      source,
      start,
      end,
      role: Role.uses,
      hash: shape,
    }));
  // What is absent has the whole file for its place.
  if (mention.kind === "absent")
    return hasText(source, mention.ref)
      ? []
      : [{ source, start: 0, end: source.text.length, role: Role.uses, hash: shapeOf(undefined, source) }];
  // Most files fail this test, and need not have their comments removed.
  if (occurrencesIn(source.text, mention).next().done) return [];
  const { code } = source;
  return [...occurrencesIn(code, mention).take(MOST_PLACES)].flatMap(({ index, 0: found }) => {
    const before = code.slice(Math.max(lineStart(code, index), index - LONGEST_LINE), index);
    const syntax = syntaxAt(source, index);
    const openQuote = before.slice(
      before.length - quoteLeftOpen(syntax.slice(index - before.length, index)).length,
    );
    const isInString = openQuote || startsInString(source, index);
    if (mention.kind === "text" && !isInString && !HAS_BARE_TEXT.test(source.path)) return [];
    const start = startOf(code, index - openQuote.length, mention, Boolean(openQuote));
    const end = Math.max(endOfStatement(syntax, start), index + found.length);
    const after = code.slice(index + found.length, Math.min(end + 1, index + 2000));
    // `<timeout>30</timeout>` is a setting.
    const isElement = before.endsWith("<") && /^>[^<\n]+<\//.test(after) && kindOf(source.path) === "config";
    if (isElement) return { source, start, end, role: Role.assigns };
    const isInSentence =
      mention.kind !== "text" && /^["']/.test(openQuote) && /\w /.test(openQuote + after.split(/["']/, 1)[0]);
    const role = isInSentence ? Role.refers : roleOf(mention, before, found, after);
    const isField = role === Role.uses && !openQuote && declaresField(source, index, before, after);
    return { source, start, end, role: isField ? Role.declares : role };
  });
}

/** A value is taken with its key, and a string with the call that it opens: `set("mode", "strict")`. */
function startOf(code: string, offset: number, { kind }: Mention, isString: boolean): number {
  if (kind !== "value" && !isString) return offset;
  const lead = kind === "value" ? /[\w$-]+["']?\s*(?:[:=<>!]+|\()\s*$/ : /\(\s*$/;
  return offset - (lead.exec(code.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0);
}

/** Whether the line at `offset` starts inside a string of several lines. */
function startsInString({ code, outline }: Source, offset: number): boolean {
  const start = lineStart(code, offset);
  return start > 0 && outline[start - 1] === "_";
}

/** The text whose brackets and quote marks count at `offset`. A long string may hold code of its own, such as SQL. */
function syntaxAt(source: Source, offset: number): string {
  return startsInString(source, offset) ? source.code : source.outline;
}

export function codeOf({ source, start, end }: Excerpt): string {
  return source.code.slice(start, end);
}

/** The excerpt's `meaningOf`. Where indentation is syntax, a setting's includes how deep it is nested. */
export function meaningAt(
  { source, start, end, role }: Excerpt,
  counts?: (token: Token) => boolean,
): string[] {
  const tokens = tokensBetween(source, start, end);
  const meaning = meaningOf(counts ? tokens.filter(counts) : tokens);
  const depth = role === Role.assigns ? depthAt(source.path, source.outline, start) : 0;
  return depth ? [...Array(depth).fill("<indent>"), ...meaning] : meaning;
}

export function hashOf(excerpt: Excerpt): string {
  excerpt.hash ??= HASH_VERSION + shortHash(meaningAt(excerpt).join("\n")).slice(0, 8);
  return excerpt.hash;
}

export function termsIn(excerpt: Excerpt): Set<string> {
  excerpt.terms ??= termsOf(codeOf(excerpt));
  return excerpt.terms;
}

function roleOf({ kind }: Mention, before: string, found: string, after: string): Role {
  // The "type" of "type not found" is no keyword.
  if (kind !== "text" && KEYWORD.test(before)) return Role.declares;
  if (IMPORT.test(before + found + after.split("\n", 1)[0])) return Role.refers;
  const hasBody = /^\s*(?:<(?:[^()]*|.*)>)?\((?:[^()]|\([^()]*\))*\)[^\n;=(){]*\s*\{/.test(after);
  if (hasBody && MODIFIERS.test(before)) return Role.declares;
  const assigns = FUNCTION_VALUE.test(after) ? Role.declares : Role.assigns;
  if (VARIABLE.test(before) && /^\s*[:=]/.test(after)) return assigns;
  const isSet = /^["']?\]?\??\s*(?::(?!:)|[:?]?=(?![=>]))/.test(after);
  return isSet && TARGET.test(before) ? assigns : Role.uses;
}

function excerptAtLine(source: Source, line: number): Excerpt[] {
  const lines = source.code.split("\n", line);
  const text = lines[line - 1] ?? "";
  const start = lines.join("\n").length - text.trimStart().length;
  return /\w/.test(text)
    ? [{ source, start, end: endOfStatement(syntaxAt(source, start), start), role: Role.uses }]
    : [];
}

/** The string that is still open at the end of `line`, from its quote on. */
function quoteLeftOpen(line: string): string {
  const unclosed = line.matchAll(/(["'`])(?:\\.|(?!\1).)*(\1)?/g).find((match) => !match[2]);
  return unclosed?.[0] ?? "";
}

/**
 * Where the statement that goes on at `start` ends, in any language: at a separator or a line end outside brackets,
 * unless the next line is indented further. Wrapping the same code otherwise gives the same end.
 */
export function endOfStatement(code: string, start: number): number {
  const indent = indentAt(code, lineStart(code, start));
  const pieces = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[()[\]{},;]|\n(?:[ \t]*\n)*/g;
  pieces.lastIndex = start;
  let depth = 0;
  let isBlock = false;
  for (let piece = pieces.exec(code); piece; piece = pieces.exec(code)) {
    const { 0: text, index } = piece;
    if (index - start > LONGEST_EXCERPT) return index;
    if ("([{".includes(text)) depth++;
    else if (")]}".includes(text)) {
      if (--depth < 0) return index;
    } else if (depth > 0) continue;
    else if (text[0] === "\n") {
      const next = pieces.lastIndex;
      const nextIndent = indentAt(code, next);
      const isContinued =
        nextIndent === indent && /^(?:\{|- )/.test(code.slice(next + indent, next + indent + 2));
      const isUnfinished = /\s(?:=|=>|\+|&&|\|\||\\)$/.test(
        code
          .slice(Math.max(0, index - 200), index)
          .trimEnd()
          .slice(-3),
      );
      if (nextIndent <= indent && !isContinued && !isUnfinished) return index;
      isBlock ||= !isUnfinished && !/^[.?:+|&]/.test(code.slice(next + nextIndent, next + nextIndent + 1));
    } else if (!isBlock && (text === ";" || (text === "," && !isInTypeArguments(code.slice(start, index)))))
      return index;
  }
  return code.length;
}

const isInTypeArguments = (code: string) => /\w<[\w\s,.[\]|&']*$/.test(code.slice(-200));
const indentAt = (code: string, start: number) =>
  /^[ \t]*/.exec(code.slice(start, start + 200))?.[0].length ?? 0;
