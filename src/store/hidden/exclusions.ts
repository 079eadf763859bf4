import type { Dirent } from "node:fs";
import { join } from "node:path";
import type { Ignore } from "ignore";
import { lstatOf } from "../../base/files.ts";
import { ignoreRules } from "../../base/globs.ts";
import { shortHash } from "../../base/hash.ts";
import { folderOf, foldersOf } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";
import { isTooDeep } from "../deep-paths.ts";
import { type EntryFiles, type Survey, stampOf } from "../entry-files.ts";
import { pathInRoot, type Root, rootOf } from "../root.ts";
import { PatternGate } from "./patterns.ts";
import { readSettings } from "./settings-file.ts";
import { type PathTest, TOOL_SETTINGS } from "./tools.ts";

export const IGNORE_FILE = ".inkwellignore";

const PACKAGES = /(?:^|\/)(node_modules|bower_components|site-packages)\//;
const BACKUPS =
  /(?:^|\/)(?:logseq\/(?:bak|version-files)|#recycle|#snapshot|@eaDir|\$RECYCLE\.BIN|__MACOSX)\//;
const firstStep = (path: string) => path.split("/", 1)[0];
const SETTINGS_NAMES = new Set([IGNORE_FILE, ...TOOL_SETTINGS.map(({ file }) => firstStep(file))]);
/** In a checkout, the characters of all patterns that apply to one file. */
const CHECKOUT_ROOM = 4000;

/** What the settings in one folder say of the files below it. */
interface Rules {
  folder: string;
  /** The hash of the settings. */
  version: string;
  own?: Ignore;
  /** The lines of `own` that start with `!`. */
  exceptions: string[];
  tools: { reason: string; test: PathTest }[];
  /** How many characters of patterns the folders below may still have. */
  room: number;
  /** By the key of a settings file, why some or all of it is left out. */
  problems: Map<string, string>;
}

/** What holds for all files of one folder. */
interface Scope {
  folder: string;
  /** The nearest first. */
  rules: Rules[];
  reason?: string;
  /** It lies too deep, or holds installed packages that no `!` line names, so that `!README.md` does not bring in thousands. */
  isClosed: boolean;
}

/** Which files of a folder are no notes. It learns the rules as a scan passes the files that hold them. */
export class Exclusions implements Survey {
  protected readonly files: EntryFiles;
  readonly #rules = new Map<string, Rules>();
  readonly #roots = new Set<Root>();
  /** The stamp that each settings file had when it was read, by path. */
  readonly #stamps = new Map<string, string>();
  /** A scan asks about one folder's files in a row. */
  #last: Scope | undefined;

  constructor(files: EntryFiles) {
    this.files = files;
  }

  enters(folder: string): boolean {
    return !this.#scopeOf(folder).isClosed;
  }

  listed(folder: string, children: Dirent[]): void {
    const [root, path] = [rootOf(folder), pathInRoot(folder)];
    const names = children.filter(({ name }) => SETTINGS_NAMES.has(name)).map(({ name }) => name);
    this.#last = undefined;
    this.#roots.add(root);
    this.#rules.delete(folder);
    if (path && names.length === 0) return;
    const place = this.files.pathOf(folder);
    const problems = new Map<string, string>();
    let room =
      this.#scopeOf(folder).rules[0]?.room ?? (rootOf(folder).isInCheckout ? CHECKOUT_ROOM : Infinity);
    let texts = "";
    const read = <T>(file: string, parse: (text: string, gate: PatternGate) => T[]) => {
      this.#stamps.set(join(place, file), stampAt(join(place, file)));
      const text = readSettings(place, file)?.normalize("NFC");
      texts += `${file}\0${text ?? ""}\0`;
      const gate = new PatternGate(room);
      const parsed = parse(text ?? "", gate);
      const problem = text === undefined ? UNREAD : problemWith(gate.leftOut);
      if (problem) problems.set(folder + file, problem);
      room = gate.room;
      return parsed;
    };
    const lines = read(IGNORE_FILE, (text, gate) =>
      gate.globs(text.split(/\r?\n/).filter((line) => /^[^#]/.test(line))),
    );
    const tools = TOOL_SETTINGS.filter(({ file }) => names.includes(firstStep(file) ?? "")).flatMap((tool) =>
      read(tool.file, tool.read).map((test) => ({ reason: tool.reason, test })),
    );
    const own = lines.length ? ignoreRules(lines) : undefined;
    const exceptions = lines.filter((line) => line.startsWith("!"));
    const version = shortHash(folder + texts);
    if (own || tools.length || problems.size)
      this.#rules.set(folder, { folder, version, own, exceptions, tools, room, problems });
    this.#last = undefined;
  }

  /** By key, the settings files in this folder that are not followed in full, and why. */
  problemsIn(folder: string): ReadonlyMap<string, string> | undefined {
    return this.#rules.get(folder)?.problems;
  }

  /** Whether a settings file has changed. It returns true only once per change, so the caller must then scan. */
  rulesHaveChanged(): boolean {
    const differs = this.#stamps.entries().some(([path, stamp]) => stampAt(path) !== stamp);
    if (differs) this.#stamps.clear();
    return differs;
  }

  /** A hash of the rules that apply to the file. It ends an entry's stamp, so a scan matches it again only if they change. */
  stampFor(key: string): string {
    return this.#scopeOf(folderOf(key))
      .rules.map(({ version }) => version)
      .join();
  }

  /** Why the file is no note; none if it is one. */
  reasonFor(key: string): string | undefined {
    const { rules, reason, isClosed } = this.#scopeOf(folderOf(key));
    if (isClosed || rules.length === 0) return reason;
    let byTool: string | undefined;
    for (const { folder, own, exceptions, tools } of rules) {
      const path = key.slice(folder.length).normalize("NFC");
      if (own?.ignores(path)) return IGNORE_FILE;
      if (own && exceptions.length && isBroughtBack(own, path)) return undefined;
      byTool ??= tools.find(({ test }) => test(path))?.reason;
    }
    return reason ?? byTool;
  }

  #scopeOf(folder: string): Scope {
    if (this.#last?.folder === folder) return this.#last;
    const [root, path] = [rootOf(folder), pathInRoot(folder)];
    if (!this.#roots.has(root)) return { folder, rules: [], isClosed: false };
    if (rootOf(folder).isInCheckout && isTooDeep(path))
      return { folder, rules: [], reason: "folders that lie too deep", isClosed: true };
    const above = this.#rules.size ? [...foldersOf(path), ""] : [];
    const rules = above.flatMap((each) => this.#rules.get(root.keyOf(each)) ?? []);
    const [, packages] = PACKAGES.exec(path) ?? [];
    const reason = packages ? "installed packages" : BACKUPS.test(path) ? "backups" : undefined;
    const isClosed =
      packages !== undefined &&
      !rules.some(({ exceptions }) => exceptions.some((line) => line.includes(packages)));
    this.#last = { folder, rules, reason, isClosed };
    return this.#last;
  }
}

const UNREAD =
  "it is unreadable, over 256 KB or behind a symlink, so it hides nothing; put a plain file there";

function problemWith(leftOut: string[]): string | undefined {
  const [first] = leftOut;
  if (first === undefined) return undefined;
  const more = leftOut.length > 1 ? ` and ${leftOut.length - 1} more` : "";
  return `${JSON.stringify(clip(first, 60))}${more} could be too slow to match, and hid nothing; use fewer and simpler patterns`;
}

/** Whether a `!` line names the file or a folder above it. */
function isBroughtBack(own: Ignore, path: string): boolean {
  return [path, ...foldersOf(path)].some((each) => own.test(each).unignored);
}

function stampAt(path: string): string {
  const stats = lstatOf(path);
  return stats ? stampOf(stats) : "";
}
