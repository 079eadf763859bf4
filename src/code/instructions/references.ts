// What an instruction file says is in the checkout.
import { posix } from "node:path";
import { mentionsIn } from "../mentions/index.ts";
import { isAside, isGenerated, isPlaceholder, mayBeMadeLater } from "./asides.ts";
import { type Call, callOf, commandsIn, folderAfter } from "./commands.ts";
import { type Passage, passagesIn } from "./passages.ts";

interface Written {
  /** The file's own words. */
  ref: string;
  passage: Passage;
  /** It may be something else, or be made later. Then it is dead only if the repository once had it. */
  needsHistory: boolean;
}

export interface PathReference extends Written {
  kind: "path";
  /** With the folders that a drawing of a tree or a `cd` puts it in. */
  path: string;
  /** It is a link's target, or a program to run, so it can only be a file. */
  isSurelyPath: boolean;
  /** It is a link or an import, which leads nowhere unless it is right to the letter. */
  isExact: boolean;
}

export type ScriptReference = Written & Call & { kind: "script" };
export type Reference = PathReference | ScriptReference | (Written & { kind: "name" });

const PATH =
  /^(?:@\/?(?=.*\.[a-z]+$))?([\p{L}\p{N}_.@/[\]()+$-]+?)(?::\d+(?:[-–:]\d+)?|(?:#|::?)[\w.:-]+(?:\(\))?)?$/u;
const LONGEST_PATH = 300;
const LOOKS_LIKE_PATH = /[^./]\/|\.\p{L}[\p{L}\p{N}]*$|^\.\/|^[A-Z][a-z]+file$/u;
const INTERPRETER = /^(?:(?:ba|z)?sh|source|python3?|node|tsx|bun|ruby|pwsh)$/;
const BRANCH = /^([\s│|]*(?:[├└]─*|[|`+]--)\s*|\s*)(\S+)(?:\s{2}|\s[-–—(]|\s*$)/;

export function referencesIn(text: string): Reference[] {
  const references: Reference[] = [];
  for (const passages of Map.groupBy(passagesIn(text), ({ block }) => block).values()) {
    // In a block of code, a line goes on from those above it.
    let folder: string | undefined;
    const branches: { depth: number; name: string }[] = [];
    for (const passage of passages) {
      const found: Reference[] = [];
      const [, indent, name] =
        (passage.kind === "listing" || /[├└]/.test(passage.text) ? BRANCH.exec(passage.text) : undefined) ??
        [];
      if (indent !== undefined && name) {
        while ((branches.at(-1)?.depth ?? -1) >= indent.length) branches.pop();
        found.push(
          ...pathIn(name, passage, {
            folder: branches.map((branch) => branch.name).join("/"),
            needsHistory: true,
          }),
        );
        branches.push({ depth: indent.length, name });
      } else if (passage.kind === "link") found.push(...linkIn(passage));
      else {
        if (passage.kind === "span" || passage.kind === "prose") folder = undefined;
        for (const words of commandsIn(passage.text)) {
          found.push(...inCommand(words, passage, folder));
          folder = folderAfter(words, folder);
        }
        if (passage.kind === "span") found.push(...namesIn(passage));
      }
      if (found.length > 0 && !isAside(passage)) references.push(...found);
    }
  }
  return references;
}

function inCommand(words: string[], passage: Passage, folder?: string): Reference[] {
  const call = callOf(words, folder);
  // Without a language, a block may hold sentences, such as "make sure that it runs".
  const needsHistory = isPlaceholder(call?.script ?? "") || (passage.kind === "listing" && words.length > 2);
  const scripts: Reference[] = call
    ? [{ ...call, kind: "script", ref: call.script, passage, needsHistory }]
    : [];
  if (folder === "?") return scripts;
  const paths = words.flatMap((word, i) => {
    const isRun =
      i === 0
        ? word.includes("/") && (words.length > 1 || passage.kind === "command")
        : INTERPRETER.test(words[i - 1] ?? "");
    // Without backticks, "read/write/list" is only words.
    const isAlone =
      words.length === 1 &&
      (passage.kind === "span" || /\.[a-z]+(?::\d+)?$/.test(word)) &&
      passage.kind !== "listing";
    return pathIn(word, passage, {
      needsHistory: folder !== undefined || (!isRun && !isAlone),
      isSurelyPath: isRun && /\.\w+$/.test(word),
    });
  });
  return [...scripts, ...paths];
}

function linkIn(passage: Passage): Reference[] {
  const target = passage.text.replace(/[#?].*/, "");
  return target.includes(":") ? [] : pathIn(target, passage, { isSurelyPath: /\.\w+$/.test(target) });
}

function pathIn(
  word: string,
  passage: Passage,
  { folder = "", needsHistory = false, isSurelyPath = false },
): PathReference[] {
  if (word.length > LONGEST_PATH) return [];
  // Of a pattern, the folders before its first wildcard are plain.
  const fixed = /^([^*<{]+\/)[^/]*[*<{]/.exec(word)?.[1];
  const [, ref] = PATH.exec(fixed ?? word) ?? [];
  if (!ref || !LOOKS_LIKE_PATH.test(ref) || /^[$@-]|\/\//.test(ref) || isGenerated(passage)) return [];
  const isImport = word.startsWith("@") && word.endsWith(".md");
  return [
    {
      kind: "path",
      ref,
      passage,
      path: posix.join(folder, ref).replace(/\/$/, "").normalize("NFC"),
      isSurelyPath: isSurelyPath || isImport,
      isExact: isImport || passage.kind === "link",
      needsHistory:
        needsHistory ||
        Boolean(fixed) ||
        isPlaceholder(ref) ||
        /[[$]/.test(ref) ||
        (!isSurelyPath && mayBeMadeLater(passage)),
    },
  ];
}

function namesIn(passage: Passage): Reference[] {
  return mentionsIn(`\`${passage.text}\``)
    .filter(({ kind, isScript }) => kind === "name" && !isScript && !/\w\/\w/.test(passage.text))
    .map(({ ref }) => ({ kind: "name", ref, passage, needsHistory: true }));
}
