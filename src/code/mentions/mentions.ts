import { isPlainLanguage } from "./plain-language.ts";
import { isRunnerAndWord, mayRunScript, runnerOf } from "./scripts.ts";

/** Something in a note's text that may be part of the code. Only the repository can tell whether it is. */
export interface Mention {
  /** The note's own words. */
  ref: string;
  /**
   * A `name` can only be code (`maxIdle`, `--dry-run`), and a `text` is a message or a quoted phrase. A `word`
   * could be plain language, so it counts only where the code defines it. A `value` counts only beside one of those.
   * A `quote`, or a text that is `absent`, comes from the note's evidence.
   */
  kind: (typeof KINDS)[number];
  /** It follows `npm run`, `make` or the like. */
  isScript?: boolean;
  /** That command. */
  runner?: string;
  /** The class that the note puts it in, as in `Pool.acquire`. */
  owner?: string;
}

const KINDS = ["path", "line", "name", "text", "value", "word", "quote", "absent"] as const;

export const LONGEST_TEXT = 30_000;
export const MOST_MENTIONS = 150;

const ADDRESS = /\b[a-z][a-z0-9+.-]{0,20}:\/\/[^\s)>`'"]+|\[\[[^\]\n]{1,200}\]\]/gi;
/** A link to a note beside this one is for the link graph to follow. */
const LINK_TO_NOTE =
  /\[[^\]\n]{0,200}\]\((?:\.{1,2}\/[^)\s]{0,300}|[^/)\s]{1,300})\.md(?:#[^)\s]{0,200})?\)/g;
const PATH =
  /(?<![\p{L}\p{N}_~$@./\\-])((?:[a-z]:)?(?:[\p{L}\p{N}_$@./\\[\]+-]|(?<=\/)\([\w.-]+\)){2,300})(?::(\d+)(?:[-–:]\d+)?|#L(\d+)(?:-L?\d+)?|(?:#|::?)([\w$.]+))?/giu;
const FILE_WITHOUT_EXTENSION = /^(?:[A-Z][a-z]+file|CODEOWNERS|LICENSE)$/;
const IDENTIFIER =
  /(?<![\p{L}\p{N}_$-])(?:--?)?[\p{L}_$][\p{L}\p{N}_$]*(?:(?:[.:-]|::|->|#)[\p{L}\p{N}_$]+)*[?!]?/gu;
/** In a command of several words, such as `systemctl restart nginx`, the backticks single out none. */
const CODE_SPAN = /`[^`\n]{1,300}`/g;
/** `args[0]`, `sleep(30)` or `shell=True`, without backticks. */
const BARE_EXPRESSION = /(?<![\w$])[\w$]+(?:\[[^\]\s]{1,40}\]|\([^)\s]{1,40}\)|=\w+)/g;
const SEVERAL_WORDS = /\w [\w-]/;
const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|json|py|rb|go|rs|java|kt|scala|cs|php|swift|[ch]pp|vue|sh|ya?ml|toml|md|txt|html|css|xml|sql|lock|env|conf|ini)$/;
const HOST_NAME = /\.(?:com|org|net)$/;
/** Chinese, Japanese and Korean put no space before or after a name. */
const SCRIPT_CHANGE =
  /(?<=\w)(?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}])|(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}])(?=\w)/gu;
const QUOTED =
  /(?<![\p{L}\p{N}])(?:"([^"\n]{2,200})"|'([^'\n]{2,200})'|“([^”\n]{2,200})”|‘([^’\n]{2,200})’|`([^`\n]{2,200})`)(?![\p{L}\p{N}])/gu;
/** Most words of a note are like this, and skipping them early halves the time. */
const PLAIN_WORD = /^[A-Z]?[a-z]*$/;
const BEFORE_MESSAGE =
  /(?:^|(?:error|exception|warning|panic)s?:?|throws|raises|says|prints|logs|reports|\bwith|:)[ *]{0,5}(?<![\p{L}\p{N}])(?=([\p{L}][\p{L}' -]{10,120}))/gimu;
/** As in `**When to use:** …`. */
const LABEL = /^[ *-]*\p{L}+(?: \p{L}+){0,3}\**:/gmu;
const NUMBER =
  /(?<![\p{L}\p{N}_.:/#-]|\b(?:[Ii]ssue|[Tt]icket|[Ss]tep|[Ll]ine|PR|RFC|ADR) )\d+(?:[._]\d+|,\d{3})*(?![\p{N}_/-]|[.:]\d)/gu;
const KEYWORDS =
  /^(?:with|for|while|switch|catch|return|function|class|def|import|from|async|await|true|false|null|self|this)$/;
const MESSAGE_WORDS = 4;

/** A quick test that most notes without any code fail. */
export function mayNameCode(text: string): boolean {
  return /[`"“_]|[a-z][A-Z]|\w[./][a-zA-Z]|\s\.\w|\s--?\w|\w\(|\B'|[a-z]file\b|\b(?:run|make|npm|[Ee]rror|throws|raises|fails)\b/.test(
    text,
  );
}

/** What the text names, the surest kinds first. A ref can come as a path and as another kind, since `res.json` could be a file or a method. */
export function mentionsIn(given: string, resource?: string): Mention[] {
  const text = given.slice(0, LONGEST_TEXT).replace(ADDRESS, " ").replace(LINK_TO_NOTE, " ");
  const spaced = /[\u1100-\uffff]/.test(text) ? text.replace(SCRIPT_CHANGE, " ") : text;
  const all = [
    ...(resource ? [{ ref: resource, kind: "path" as const }] : []),
    ...pathsIn(spaced),
    ...identifiersIn(spaced),
    ...quotationsIn(text),
    ...[...spaced.matchAll(NUMBER)].map(([ref]): Mention => ({ ref, kind: "value" })),
  ];
  const unique = new Map<string, Mention>();
  for (const mention of all.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))) {
    const key = `${mention.kind === "path"} ${mention.ref}`;
    const first = unique.get(key);
    if (first) first.owner ??= mention.owner;
    else unique.set(key, mention);
  }
  return [...unique.values()].slice(0, MOST_MENTIONS);
}

/** The words of a text, each whole, as a dependency's name would stand in it. */
export function wholeWordsIn(text: string): Set<string> {
  return new Set(text.match(/[@\w](?:[\w./-]*\w)?/g));
}

/** The bits of code that a text gives word for word: its names and values, `what is in backticks`, and `args[0]`. */
export function snippetsIn(given: string): string[] {
  const text = given.slice(0, LONGEST_TEXT);
  // A message may be split over strings, and a method may move to a parent class. Each has a claim of its own.
  const refs = mentionsIn(text).flatMap(({ kind, ref, owner }) =>
    ["name", "word", "value"].includes(kind) && !owner ? ref : [],
  );
  const expressions = [CODE_SPAN, BARE_EXPRESSION].flatMap((pattern) => text.match(pattern) ?? []);
  return [...new Set([...refs, ...expressions.slice(0, MOST_MENTIONS)])];
}

/** A note with such a mention gets a record from a write, even if none of its code is found. */
export const earnsRecord = ({ kind }: Mention) => kind === "name" || kind === "path";

/** As opposed to a number, or what may well be plain language. */
export function mustBeCode({ ref, kind }: Mention, text: string): boolean {
  const isMarked = [..."`\"'“"].some((quote) => text.includes(quote + ref)) || text.includes(`${ref}(`);
  return kind === "name" || (kind !== "value" && (isMarked || /\w\w\.\w/.test(ref)));
}

/** As in `make test`: the script's name stands for it, wherever else the command is spelt out. */
export function isScriptCommand({ kind, ref }: Mention): boolean {
  return kind === "text" && isRunnerAndWord(ref);
}

/** The path of a `path` or `line` mention, as it would be written from the top of the repository. */
export function pathOf({ ref, kind }: Mention): string {
  const path = kind === "line" ? ref.replace(/(?::|#L)\d+$/, "") : ref;
  return path
    .replaceAll("\\", "/")
    .replace(/^\.\/|\/$/g, "")
    .normalize("NFC");
}

export function lineOf({ ref }: Mention): number {
  return Number(/\d+$/.exec(ref)?.[0]);
}

function* pathsIn(text: string): Generator<Mention> {
  const candidates = text.split(" ").filter((word) => /[./\\]|file|CODEOWNERS|LICENSE/.test(word));
  for (const [, written = "", line, linkedLine, symbol] of candidates.join(" ").matchAll(PATH)) {
    const ref = written.replace(/^\[(?!.*\]\W)|(?<!\[.*)\]+$/g, "").replace(/\.+$/, "");
    if (!/[\p{L}\p{N}][/\\]|\.\p{L}[\p{L}\p{N}]*$/u.test(ref) && !FILE_WITHOUT_EXTENSION.test(ref)) continue;
    yield { ref, kind: "path" };
    if (/^(?:\/[\w-]+){2,}$/.test(ref)) yield { ref, kind: "text" };
    if (line || linkedLine) yield { ref: line ? `${ref}:${line}` : `${ref}#L${linkedLine}`, kind: "line" };
    if (symbol) yield* partsOf(symbol.replace(/\.+$/, ""), true);
  }
}

function* identifiersIn(text: string): Generator<Mention> {
  const spans = [...text.matchAll(CODE_SPAN)]
    .filter(([span]) => !SEVERAL_WORDS.test(span))
    .map(({ index, 0: span }) => [index, index + span.length] as const);
  const hasRunner = mayRunScript(text);
  for (const { 0: written, index } of text.matchAll(IDENTIFIER)) {
    const after = text[index + written.length] ?? "";
    // "file(s)" is no call.
    const isCalled = after === "(" && !text.startsWith("(s)", index + written.length);
    const isMarked = isCalled || after === "=" || spans.some((span) => span[0] < index && index < span[1]);
    if (!isMarked && !hasRunner && PLAIN_WORD.test(written)) continue;
    const before = text.slice(Math.max(0, index - 40), index);
    if (/[/\\]$/.test(before) || /[/\\]/.test(after)) {
      if (!/[a-z][A-Z]|\w_\w/.test(written) || /[.-]/.test(written)) continue;
    }
    const ref = written.replace(/[?!]$/, "");
    const runner = hasRunner ? runnerOf(ref, before) : undefined;
    if (runner) yield { ref, kind: /[:-]/.test(ref) ? "name" : "word", isScript: true, runner };
    else if (!isMarked && !/^X-/.test(ref) && isPlainLanguage(ref, text, index)) continue;
    else if (ref.startsWith("-")) {
      if (/^--\w\w/.test(ref)) yield { ref, kind: "name" };
    } else if (/^[\w$]+(?:[:-]\w+)+(?:\.\d[\w-]*)*$/.test(ref)) {
      // `build:css`, `mysql:5.7` or `x-request-id`; unmarked, it may be a plain compound such as `read-only`.
      yield { ref, kind: isMarked || /^X-|[a-z]:\w/.test(ref) ? "name" : "word" };
      for (const part of ref.split(/[:-]/)) yield* partsOf(part, false);
    } else yield* partsOf(ref, isMarked);
  }
}

/** `app.config.from_json` as a whole, and each part of it that can stand alone. */
function* partsOf(chain: string, isMarked: boolean): Generator<Mention> {
  const parts = chain.split(/[.#]|::|->/);
  if (parts.length > 1 && /^[\w$.-]+$/.test(chain) && chain.length > 4) yield { ref: chain, kind: "word" };
  for (const [i, ref] of FILE_NAME.test(chain) || HOST_NAME.test(chain) ? [] : parts.entries()) {
    if (ref.length < 3 || /^\d/.test(ref) || KEYWORDS.test(ref)) continue;
    const isLast = i === parts.length - 1;
    const owner = /^[_$]*\p{Lu}.*/u.exec(parts[i - 1] ?? "")?.[0];
    const isClass = !isLast && /^\$?\p{Lu}/u.test(ref);
    // Unmarked, `MockBean` could be a product's name, like GitHub.
    const isTypeName = isMarked && parts.length === 1 && /^\p{Lu}\p{Ll}+\p{Lu}\p{Ll}/u.test(ref);
    if (isTypeName || /^\p{Ll}.*\p{Lu}|[\p{L}\p{N}][_$]+[\p{L}\p{N}]/u.test(ref))
      yield { ref, kind: "name", owner };
    else if (
      isClass ||
      /^_*\p{Lu}.*\p{Lu}/u.test(ref) ||
      (isLast && (isMarked || i > 0 || /^_+\p{L}+$/u.test(ref)))
    )
      yield { ref, kind: "word", owner };
  }
}

function* quotationsIn(text: string): Generator<Mention> {
  for (const { ref, isCode } of quotedIn(text)) {
    // Only quotes can show that a space or a bracket belongs to a path.
    if (/.\.\w{1,5}$/.test(ref)) yield { ref, kind: "path" };
    const isPhrase = /^\(?[^=(){};]*\p{L}{2} \p{L}{2}/u.test(ref);
    if (isPhrase || /^\/\w\S*$/.test(ref) || (!isCode && /^\w+(?:[:.-]\w+)+$/.test(ref)))
      yield { ref, kind: "text" };
    else if (/^\S*\w\S*$/.test(ref) && (!isCode || /^\d/.test(ref))) yield { ref, kind: "value" };
  }
  // Where an unquoted message ends is unknown, so its first words stand for it.
  for (const [, sentence = ""] of text.replace(LABEL, ":").matchAll(BEFORE_MESSAGE)) {
    const words = sentence.trim().split(" ");
    if (words.length >= MESSAGE_WORDS - 1)
      yield { ref: words.slice(0, MESSAGE_WORDS).join(" "), kind: "text" };
  }
}

function* quotedIn(text: string): Generator<{ ref: string; isCode: boolean }> {
  for (const match of text.matchAll(QUOTED)) {
    const inner = match.slice(1).find(Boolean) ?? "";
    yield { ref: inner.trim(), isCode: match[0].startsWith("`") };
    yield* quotedIn(inner);
  }
}
