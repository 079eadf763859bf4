import { parse as parseJsonWithComments } from "jsonc-parser";
import { attempt } from "../../base/errors.ts";
import { ignoreRules } from "../../base/globs.ts";
import { isObject } from "../../base/json.ts";
import type { PatternGate } from "./patterns.ts";

/** Takes a path below the folder that holds the setting. */
export type PathTest = (path: string) => boolean;

interface ToolSetting {
  /** Below the top folder of the tool's notes. */
  file: string;
  reason: string;
  read(text: string, gate: PatternGate): PathTest[];
}

/** Where note-taking tools say which files are no notes. */
export const TOOL_SETTINGS: ToolSetting[] = [
  {
    file: ".obsidian/app.json",
    reason: "Obsidian's excluded files",
    read: (text, gate) =>
      textsAt(text, "userIgnoreFilters").flatMap((filter) => obsidianFilter(filter, gate)),
  },
  {
    file: ".obsidian/templates.json",
    reason: "Obsidian's templates",
    read: (text, gate) => gate.plain(textsAt(text, "folder")).map(within),
  },
  {
    file: ".obsidian/plugins/templater-obsidian/data.json",
    reason: "Obsidian's templates",
    read: (text, gate) => gate.plain(textsAt(text, "templates_folder")).map(within),
  },
  {
    file: "logseq/config.edn",
    reason: "Logseq's hidden files",
    read: (text, gate) => gate.plain(hiddenInLogseq(text)).map(within),
  },
  {
    file: ".vscode/settings.json",
    reason: "Foam's excluded files",
    read(text, gate) {
      const globs = ["foam.files.exclude", "foam.files.ignore"].flatMap((key) => textsAt(text, key));
      const rules = ignoreRules(gate.globs(globs.map((glob) => glob.replace(/^(?:\.?\/)?/, "/"))));
      return globs.length ? [(path) => rules.ignores(path)] : [];
    },
  },
];

function textsAt(json: string, key: string): string[] {
  // A RangeError means that it is nested too deeply to be anyone's settings.
  const settings: unknown = attempt(() => parseJsonWithComments(json), RangeError);
  const values: unknown[] = isObject(settings) ? [settings[key]].flat() : [];
  return values.filter((value): value is string => typeof value === "string" && value.trim() !== "");
}

/** A file, or all in a folder. The top folder itself matches nothing. */
function within(place: string): PathTest {
  const start = `${place.replace(/^\.?\/|\/$/g, "").normalize("NFC")}/`;
  return (path) => `${path}/`.startsWith(start);
}

/** The start of a path, or a regular expression between slashes. Neither minds letter case. */
function obsidianFilter(filter: string, gate: PatternGate): PathTest[] {
  const [, source] = /^\/(.+)\/$/.exec(filter) ?? [];
  const start = filter.normalize("NFC").toLowerCase();
  if (!source) return gate.plain([filter]).map(() => (path) => path.toLowerCase().startsWith(start));
  const expression = gate.expression(source);
  return expression ? [(path) => expression.test(path)] : [];
}

function hiddenInLogseq(config: string): string[] {
  const tokens: string[] = config.match(/"(?:[^"\\]|\\.)*"?|;.*|[[\]]|[^\s,"[\]{};]+/g) ?? [];
  const code = tokens.filter((token) => !token.startsWith(";"));
  const at = code.findIndex((token, i) => token === ":hidden" && code[i + 1] === "[");
  return at < 0 ? [] : code.slice(at + 2, code.indexOf("]", at)).map((token) => token.slice(1, -1));
}
