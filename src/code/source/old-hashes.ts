// Reads the anchors that Inkwell 0.1 stored. Their hashes leave out most punctuation, and rest on a simpler reading of
// comments and strings. Nothing here may change, or those anchors stop matching.
import { shortHash } from "../../base/hash.ts";
import type { Mention } from "../mentions/index.ts";
import { codeOf, type Excerpt, excerptsOf } from "./excerpts.ts";
import { Source } from "./source.ts";

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const SLASHES = String.raw`(?<![\\:])//.*|(?<![\\\w])/\*[\s\S]*?(?:\*/|$)`;
const HASH = String.raw`(?<!\S)#.*`;
const TRIPLE_QUOTED = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''`;
const SYNTAXES: [files: RegExp, comment: string, string?: string][] = [
  [
    /\.pyi?$/,
    String.raw`${HASH}|(?=r?["']{3})(?<=(?:^|[^(,\s]\s*\n)[ \t]*)r?(?:${TRIPLE_QUOTED})`,
    `${TRIPLE_QUOTED}|${STRING}`,
  ],
  [/\.json$/, "(?!)"],
  [/\.ps[md]?1$/, String.raw`<#[\s\S]*?#>|${HASH}`],
  [/\.(?:php|tf|tfvars|hcl|nix)$/, `${SLASHES}|${HASH}`],
  [
    /\.(?:rb|rake|(?:ba|z)?sh|fish|ya?ml|toml|ini|cfg|conf|properties|pl|pm|r|R|exs?|jl|nim|cr|mk|cmake|graphql|txt|bzl)$|(?:^|\/)(?:\.env[^/]*|[^./]+|\.\w+)$/,
    HASH,
  ],
  [/\.(?:sql|lua|hs|elm)$/, String.raw`(?<!\S)--.*|/\*[\s\S]*?\*/`],
  [/\.(?:clj[sc]?|el|lisp|scm)$/, ";.*"],
  [/\.(?:erl|hrl|tex)$/, "%.*"],
  [/\.(?:html?|xml|\w+proj|mdx?|rst)$/, String.raw`<!--[\s\S]*?-->`],
  [/^/, SLASHES, String.raw`${STRING}|\x60(?:\\.|[^\x60\\])*\x60`],
];

class OldSource extends Source {
  override get code(): string {
    return this.cached("code", "", () => {
      const [, comment, string = STRING] = SYNTAXES.find(([files]) => files.test(this.path)) ?? [];
      return this.text.replace(
        new RegExp(`(${comment})|${string}`, "g"),
        (whole, found?: string) => found?.replace(/.+/g, ({ length }) => " ".repeat(length)) ?? whole,
      );
    });
  }

  override get outline(): string {
    return this.code;
  }
}

export function isOldHash({ kind }: Mention, hash: string | undefined): boolean {
  return hash?.length === 8 && ["line", "name", "text", "value", "word"].includes(kind);
}

/** The places in a file that have such a hash, as 0.1 read them. */
export function placesWithOldHash(source: Source, mention: Mention, hash: string | undefined): Excerpt[] {
  if (!isOldHash(mention, hash)) return [];
  const old = source.cached("old", "", () => new OldSource(source.path, Buffer.from(source.text)));
  return excerptsOf(old, mention).filter(
    (place) => old.cached("hash", `${place.start} ${place.end}`, () => oldHashOf(codeOf(place))) === hash,
  );
}

function oldHashOf(code: string): string {
  const bare = code.replace(/\\\n|\\(?=["'])|(?<=\d)_(?=\d{3})/g, "");
  return shortHash(bare.match(/[\p{L}\p{N}_$]+|[^\s"'`,;(){}]/gu)?.join(" ") ?? "").slice(0, 8);
}
