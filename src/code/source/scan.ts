// Finds the comments and strings of a file, in any language.
import { memoised } from "../../base/collections.ts";
import { scanScript } from "./scan-script.ts";
import type { Span } from "./span.ts";

const { raw } = String;

const SCRIPT = /\.[cm]?[jt]sx?$/;
const HAS_NO_JSX = /\.[cm]?ts$/;

/** A string with backslash escapes. With `ends` empty, it may take several lines. */
const quoted = (mark: string, ends = raw`\n`) =>
  raw`${mark}[^${mark}\\${ends}]*(?:\\[\s\S][^${mark}\\${ends}]*)*${mark}`;
/** A string in double quotes that may hold code, with strings of its own. */
const interpolated = (code: string, ends = "") => raw`"(?:\\[\s\S]|${code}|(?!${code})[^"\\${ends}])*"`;
const STRING = raw`(?<!\\)(?:${quoted('"')}|${quoted("'")})`;
/** Among bare words, an apostrophe opens no string. */
const STRING_IN_TEXT = raw`(?<!\\)${quoted('"')}|(?<![\w\\])'(?:[^'\n]|'')*'(?!\w)`;
const CHARACTER = raw`'(?:\\.[^'\n]{0,9}|[^'\\\n]|[\ud800-\udbff].)'`;
const TRIPLE_QUOTED = raw`"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''`;
const RAW_TRIPLE_QUOTED = raw`"""[\s\S]*?"{3,}`;
const BLOCK = raw`/\*[\s\S]*?(?:\*/|$)`;
const SLASHES = `//.*|${BLOCK}`;
const NESTING_SLASHES = raw`//.*|/\*(?:[^*/]|\*(?!/)|/(?!\*)|/\*(?:[^*]|\*(?!/))*\*/)*\*/|${BLOCK}`;
/** Where an address or a glob may stand outside a string. */
const SLASHES_IN_TEXT = raw`(?<![^\s;,{})])(?://.*|/\*(?![./])[\s\S]*?\*/)`;
const HASH = raw`(?<!\S)#.*`;
const MARKUP = raw`<!--[\s\S]*?(?:-->|$)`;
const heredoc = (opener: string) => raw`(?<!<)${opener}["'\\]?(?<heredoc>[A-Za-z_]\w*)["']?`;
const SHELL_HEREDOC = heredoc("<<-? ?");
const WORD_ALONE = /\n[ \t]*(\w+)(?=[;,)]*(?:\n|$))/g;
const RUBY_LITERAL = raw`(?=[/%])(?<=(?:^|[\n(,=~!&|{[;?:]|\b(?:if|unless|when|and|or|return))[ \t]*|\w (?=\S[^\s=]))(?:/(?:\\.|[^/\\\n])+/|%[qQwWiIrx]?(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|\{(?:[^{}]|\{[^{}]*\})*\}))`;

/** `other` may have a group `literal`, `heredoc` or `script`. Anything else that it matches is passed over. */
const syntax = (files: RegExp, comment: string, string = STRING, other = "(?!)") =>
  [files, new RegExp(`(${comment})|(${string})|${other}`, "g")] as const;

const SYNTAXES = [
  // A docstring is a string that opens a statement.
  syntax(
    /\.(?:pyi?|bzl)$/,
    raw`#.*|(?=[ru]?["']{3})(?<=(?:^|[^([,=+\\\s]\s*\n)[ \t]*)[ru]?(?:${TRIPLE_QUOTED})`,
    `${TRIPLE_QUOTED}|${STRING}`,
  ),
  syntax(/\.json$/, "(?!)"),
  syntax(/\.go$/, SLASHES, raw`${STRING}|\x60[^\x60]*\x60`),
  syntax(
    /\.rs$/,
    NESTING_SLASHES,
    raw`"(?<=\b[bc]?r(?<hashes>#*)")[\s\S]*?"(?=\k<hashes>)|(?<!\\)${quoted('"', "")}|${CHARACTER}`,
  ),
  syntax(/\.(?:java|swift|dart|groovy|gradle)$/, SLASHES, `${TRIPLE_QUOTED}|${STRING}`),
  syntax(
    /\.(?:kts?|scala)$/,
    NESTING_SLASHES,
    `${RAW_TRIPLE_QUOTED}|${interpolated(raw`\$\{[^{}\n]*\}`, raw`\n`)}|${CHARACTER}`,
  ),
  syntax(/\.cs$/, SLASHES, raw`"(?<=@\$?")(?:[^"]|"")*"|${RAW_TRIPLE_QUOTED}|${STRING}`),
  syntax(
    /\.(?:[ch](?:pp|xx)?|cc|hh|mm?|zig|proto|json[c5])$/,
    raw`${SLASHES}|#if 0\b[\s\S]*?#(?:else|elif|endif)\b`,
    raw`"(?<=R")(?<mark>\w*)\([\s\S]*?\)\k<mark>"|(?<!\d)${STRING}`,
  ),
  syntax(/\.(?:s?css|less)$/, `(?<![:(])//.*|${BLOCK}`, STRING, raw`url\([^"')]*\)`),
  syntax(
    /\.(?:rb|rake|gemspec|ru|cr)$|(?:^|\/)(?:Gem|Rake)file$/,
    raw`#.*|(?<![^\n])=begin\b[\s\S]*?\n=end\b`,
    `${interpolated(raw`#\{[^{}\n]*\}`)}|${quoted("'", "")}`,
    raw`(?<literal>${RUBY_LITERAL})|${heredoc("<<[-~]?")}|(?:\$|(?<![\w)\]])\?)["'#]|\\.`,
  ),
  syntax(
    /\.(?:(?:ba|z|k)?sh|bats)$/,
    raw`(?<![^\s;])#.*`,
    raw`${interpolated(raw`\$\((?:[^()]|\([^()]*\))*\)`)}|(?<=\$)${quoted("'", "")}|'[^']*'`,
    raw`${SHELL_HEREDOC}|\\.`,
  ),
  syntax(/\.ps[md]?1$/, raw`<#[\s\S]*?(?:#>|$)|${HASH}`),
  syntax(
    /\.(?:php|tf|tfvars|hcl|nix)$/,
    raw`(?<![\\:])//.*|(?<![\\\w])${BLOCK}|${HASH}`,
    STRING,
    heredoc("<<[<-]?"),
  ),
  syntax(/\.(?:toml|exs?|jl|nim|graphql)$/, HASH, `${TRIPLE_QUOTED}|${STRING_IN_TEXT}`),
  syntax(/\.(?:ini|cfg)$/, raw`${HASH}|;(?<=(?:^|\n)[ \t]*;).*`, STRING_IN_TEXT),
  syntax(/\.(?:ya?ml|conf|properties|txt)$/, HASH, STRING_IN_TEXT),
  syntax(
    /\.(?:fish|pl|pm|r|R|mk|cmake)$|(?:^|\/)(?:(?:\.env|Dockerfile|Makefile)[^/]*|[^./]+|\.\w+)$/,
    HASH,
    STRING,
    SHELL_HEREDOC,
  ),
  syntax(/\.lua$/, raw`--\[(?<level>=*)\[[\s\S]*?\]\k<level>\]|--.*`),
  syntax(/\.(?:hs|elm)$/, raw`(?<!\S)--.*|\{-(?!#)[\s\S]*?-\}`),
  syntax(/\.sql$/, raw`(?<!\S)--.*|${BLOCK}`),
  syntax(/\.(?:clj[sc]?|el|lisp|scm)$/, ";.*", quoted('"')),
  syntax(/\.(?:erl|hrl|tex)$/, "%.*"),
  syntax(/\.(?:html?|xml|\w+proj|mdx?|rst)$/, MARKUP, STRING_IN_TEXT),
  syntax(
    /\.(?:vue|svelte)$/,
    `${MARKUP}|${SLASHES_IN_TEXT}`,
    STRING_IN_TEXT,
    raw`(?<script><script\b[^>]*>)`,
  ),
  syntax(/^/, SLASHES_IN_TEXT),
];

const patternOf = memoised(
  (path) => (SYNTAXES.find(([files]) => files.test(path)) as (typeof SYNTAXES)[number])[1],
);

/** In order. `text` is a file or a fragment of one, with LF line ends. */
export function scan(path: string, text: string): Span[] {
  if (SCRIPT.test(path)) return scanScript(text, !HAS_NO_JSX.test(path));
  const pattern = patternOf(path);
  const spans: Span[] = [];
  /** The here-documents that the current line has opened. */
  const bodies: Span[] = [];
  let closings: Map<string | undefined, RegExpExecArray[]> | undefined;
  for (let at = 0; ; ) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (bodies[0] && (!match || pattern.lastIndex > bodies[0].start)) {
      at = (bodies.at(-1) as Span).end;
      spans.push(...bodies.splice(0));
      continue;
    }
    if (!match) return spans;
    const { 1: comment, 2: string, index, groups } = match;
    at = pattern.lastIndex;
    const kind = comment ? "comment" : string ? "string" : groups?.literal ? "literal" : undefined;
    if (kind) spans.push({ start: index, end: at, kind });
    else if (groups?.heredoc) {
      closings ??= Map.groupBy(text.matchAll(WORD_ALONE), ([, word]) => word);
      const start = indexOrEnd(text, "\n", bodies.at(-1)?.end ?? at);
      // Without a line that closes it, the `<<` was an operator.
      const closing = closings.get(groups.heredoc)?.find((line) => line.index >= start);
      if (closing) bodies.push({ start, end: closing.index + closing[0].length, kind: "literal" });
    } else if (groups?.script) {
      const end = indexOrEnd(text, "</script", at);
      for (const span of scanScript(text.slice(0, end), false, at)) spans.push(span);
      at = end;
    }
  }
}

function indexOrEnd(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}
