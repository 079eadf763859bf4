// JavaScript and TypeScript, where what a `/` or a `<` starts depends on what comes before it.
import type { Span } from "./span.ts";

type Mode = "code" | "template" | "tag" | "children";

const NEXT: Record<Mode, RegExp> = {
  code: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\\.|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'|[`/{}]|<(?=[A-Za-z>])/g,
  template: /\\[\s\S]|`|\$\{|$/g,
  tag: /\/\/.*|\/\*[\s\S]*?\*\/|"[^"]*"|'[^']*'|\{|\/?>|<[^<>]*>/g,
  children: /\{|<\/[^<>]*>|</g,
};
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,500}\]){1,2000}\//y;
const BEFORE_VALUE =
  /(?:^|[(,=:[&|?{;*%>~^]|(?<![\w)\]])!|(?<!\+)\+|(?<!-)-|(?<![\w$.])(?:return|typeof|case|default|in|of|void|yield|await|else|do|throw))$/;
/** After `)` or `}` a slash mostly divides, but not in `if (a) /b/.test(c)`. */
const REGEX_METHOD = /^[a-z]*\.(?:test|exec)\(/;
/** As opposed to type parameters: `<T,>`, `<T extends U>` or `<const T>`. */
const TAG = /^<(?!const )([\w$.:-]*)(?![\w$.:-]|\s*[,=]|\s+extends\s)(\s*>)?/;

/** The comments, strings, regular expressions and JSX text from `from` on. */
export function scanScript(text: string, hasJsx: boolean, from = 0): Span[] {
  const spans: Span[] = [];
  const modes: Mode[] = [];
  let closedTags: Set<string | undefined> | undefined;
  const add = (kind: Span["kind"], start: number, end: number) => {
    if (end > start) spans.push({ start, end, kind });
  };
  const expectsValue = (index: number) => {
    let end = index;
    for (let i = spans.length - 1; ; i--) {
      while (end > from && (text[end - 1] as string) <= " ") end--;
      const span = spans[i];
      if (span?.kind !== "comment" || span.end < end) break;
      end = span.start;
    }
    return BEFORE_VALUE.test(text.slice(Math.max(from, end - 8), end));
  };
  const opensElement = (index: number) => {
    const [, name, isBare] = TAG.exec(text.slice(index, index + 200)) ?? [];
    if (name === undefined || !expectsValue(index)) return false;
    closedTags ??= new Set(text.matchAll(/<\/([\w$.:-]*)\s*>/g).map(([, closed]) => closed));
    return !isBare || closedTags.has(name);
  };

  let at = from;
  /** Where the template's text, or the text between two tags, started. */
  let textStart = from;
  for (;;) {
    const mode = modes.at(-1) ?? "code";
    NEXT[mode].lastIndex = at;
    const match = NEXT[mode].exec(text);
    if (!match) return spans;
    const { 0: found, index } = match;
    at = index + found.length;
    if (mode === "template") {
      if (found[0] === "\\") continue;
      const isWhole = found === "`" && index > textStart && text[textStart] === "`";
      add(isWhole ? "string" : "literal", textStart, found ? index + 1 : index);
      if (found === "${") modes.push("code");
      else modes.pop();
    } else if (mode === "children") {
      add("text", textStart, index);
      if (found.length > 1) modes.pop();
      else modes.push(found === "{" ? "code" : "tag");
    } else if (found === "{") modes.push("code");
    else if (found === "}" || found === "/>") modes.pop();
    else if (found === ">") modes[modes.length - 1] = "children";
    else if (found === "`") modes.push("template");
    else if (found[0] === "<") {
      if (mode === "code" && hasJsx && opensElement(index)) modes.push("tag");
    } else if (found === "/") {
      REGEX.lastIndex = index;
      const end = REGEX.test(text) ? REGEX.lastIndex : 0;
      if (end && (expectsValue(index) || REGEX_METHOD.test(text.slice(end, end + 16)))) {
        add("literal", index, end);
        at = end;
      }
    } else if (found[0] !== "\\") add(found[0] === "/" ? "comment" : "string", index, at);
    textStart = found === "`" && mode === "code" ? index : at;
  }
}
