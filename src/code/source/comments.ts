// Strings are matched too, so that a comment sign inside one is passed over.
const STRING = String.raw`(?<!\\)(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`;
const SLASHES = String.raw`(?<![\\:])//.*|(?<![\\\w])/\*[\s\S]*?(?:\*/|$)`;
const HASH = String.raw`(?<!\S)#.*`;
const TRIPLE_QUOTED = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;

const syntax = (files: RegExp, comment: string, string = STRING) =>
  [files, new RegExp(`(${comment})|${string}`, "g")] as const;

const SYNTAXES = [
  // A docstring is a string that opens a statement.
  syntax(
    /\.pyi?$/,
    String.raw`${HASH}|(?=r?["']{3})(?<=(?:^|[^(,\s]\s*\n)[ \t]*)r?(?:${TRIPLE_QUOTED})`,
    `${TRIPLE_QUOTED}|${STRING}`,
  ),
  syntax(/\.json$/, "(?!)"),
  syntax(/\.ps[md]?1$/, String.raw`<#[\s\S]*?(?:#>|$)|${HASH}`),
  syntax(/\.(?:php|tf|tfvars|hcl|nix)$/, `${SLASHES}|${HASH}`),
  syntax(
    /\.(?:rb|rake|(?:ba|z)?sh|fish|ya?ml|toml|ini|cfg|conf|properties|pl|pm|r|R|exs?|jl|nim|cr|mk|cmake|graphql|txt|bzl)$|(?:^|\/)(?:\.env[^/]*|[^./]+|\.\w+)$/,
    HASH,
  ),
  syntax(/\.(?:sql|lua|hs|elm)$/, String.raw`(?<!\S)--.*|/\*[\s\S]*?(?:\*/|$)`),
  syntax(/\.(?:clj[sc]?|el|lisp|scm)$/, ";.*"),
  syntax(/\.(?:erl|hrl|tex)$/, "%.*"),
  syntax(/\.(?:html?|xml|\w+proj|mdx?|rst)$/, String.raw`<!--[\s\S]*?(?:-->|$)`),
  syntax(/^/, SLASHES, String.raw`${STRING}|(?<!\\)\x60(?:\\.|[^\x60\\])*\x60`),
];

/** Matches each comment, as its first group, and each string. */
export function commentsAndStringsOf(path: string): RegExp {
  return (SYNTAXES.find(([files]) => files.test(path)) as (typeof SYNTAXES)[number])[1];
}

/** The text with spaces in place of its comments, so that offsets and lines stay as they are. */
export function withoutComments(path: string, text: string): string {
  if (path.endsWith(".json")) return text;
  return text.replace(
    commentsAndStringsOf(path),
    (whole, comment?: string) => comment?.replace(/.+/g, ({ length }) => " ".repeat(length)) ?? whole,
  );
}
