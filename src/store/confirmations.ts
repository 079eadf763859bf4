// Confirming an entry in `.inkwell/` renews its `anchors` and `checked`. Written into the entry's file, two branches'
// confirmations would conflict in git. So each is a new file in `.inkwell/confirmed/`, which holds only the lines
// that it changes. They are applied oldest first, and the entry's next edit takes them into its own file.

import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isUuid, shortHash, uuidFrom } from "../base/hash.ts";
import { isObject, parseJson } from "../base/json.ts";
import { parseTime } from "../base/time.ts";
import type { Fields } from "../entry/fields.ts";
import type { CheckoutFolder } from "./checkout-folder.ts";
import { isStampReliable, stampOf } from "./entry-files.ts";
import { INKWELL_FOLDER } from "./root.ts";

type Lines = Record<string, string>;
export type Records = Pick<Fields, "anchors" | "checked">;

interface Confirmation {
  /** A hash of the records in the entry's file. Once those are rewritten, the confirmation no longer counts. */
  of: string;
  date: string;
  /** An empty value removes the line. */
  anchors: Lines;
  checked: Lines;
}

const FILE_NAME = /^([0-9a-f-]{36})\.[\w-]+\.json$/;
const LARGEST_FILE = 64 * 1024;

export class Confirmations {
  readonly folder: string;
  #listing = { stamp: "", names: new Map<string, string[]>() };

  constructor({ checkout }: CheckoutFolder) {
    this.folder = join(checkout, INKWELL_FOLDER, "confirmed");
  }

  /** Lists the folder again if it has changed, and returns whether it had. */
  refresh(): boolean {
    const stats = lstatSync(join(this.folder, ".."), { throwIfNoEntry: false })?.isDirectory()
      ? lstatSync(this.folder, { throwIfNoEntry: false })
      : undefined;
    const stamp = stats?.isDirectory() ? (isStampReliable(stats) ? stampOf(stats) : "") : "none";
    if (stamp && stamp === this.#listing.stamp) return false;
    const names = stamp === "none" ? [] : readdirSync(this.folder).sort();
    this.#listing = { stamp, names: Map.groupBy(names, (name) => FILE_NAME.exec(name)?.[1] ?? "") };
    return true;
  }

  /** An entry's files, oldest first. */
  pathsOf(id: string): string[] {
    return (this.#listing.names.get(prefixOf(id)) ?? []).map((name) => join(this.folder, name));
  }

  /** Changes whenever an entry's confirmations do. None if it has none. */
  stampOf(id: string): string | undefined {
    const paths = this.#listing.names.size > 0 ? this.pathsOf(id) : [];
    return paths.length ? shortHash(paths.join()) : undefined;
  }

  /** The entry's fields as its confirmations leave them. */
  applyTo(id: string, written: Records & Pick<Fields, "updated">): Records & Pick<Fields, "updated"> {
    let { anchors, checked, updated } = written;
    for (const confirmation of this.pathsOf(id).map(read)) {
      if (confirmation?.of !== hashOf(written)) continue;
      anchors = patched(anchors, confirmation.anchors);
      checked = patched(checked, confirmation.checked);
      if ((parseTime(confirmation.date) ?? 0) > (parseTime(updated) ?? 0)) updated = confirmation.date;
    }
    return { anchors, checked, updated };
  }

  /** The file that takes an entry from `before` to `after`. `written` is what its own file has. */
  render(id: string, written: Records, before: Records, after: Records): { path: string; bytes: Buffer } {
    const now = new Date().toISOString();
    const confirmation: Confirmation = {
      of: hashOf(written),
      date: now.replace(/\.\d+/, ""),
      anchors: changes(before.anchors, after.anchors),
      checked: changes(before.checked, after.checked),
    };
    const bytes = Buffer.from(`${JSON.stringify(confirmation, null, 2)}\n`);
    const name = `${prefixOf(id)}.${now.replace(/[-:.]/g, "")}-${shortHash(bytes).slice(0, 6)}.json`;
    return { path: join(this.folder, name), bytes };
  }
}

/** An id from a file can be any text, so only a UUID becomes part of a path. */
const prefixOf = (id: string) => (isUuid(id) ? id : uuidFrom(`id:${id}`));

const hashOf = ({ anchors = {}, checked = {} }: Records) =>
  shortHash(JSON.stringify([anchors, checked].map((lines) => Object.entries(lines).sort())));

function changes(before: Lines = {}, after: Lines = {}): Lines {
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  const changed = Object.entries(after).filter(([name, value]) => before[name] !== value);
  return Object.fromEntries([...changed, ...removed.map((name) => [name, ""])]);
}

function patched(lines: Lines | undefined, patch: Lines): Lines | undefined {
  const kept = Object.entries({ ...lines, ...patch }).filter(([, value]) => value);
  return kept.length ? Object.fromEntries(kept) : undefined;
}

/** A damaged file confirms nothing, so the entry keeps its marks. */
function read(path: string): Confirmation | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LARGEST_FILE) return undefined;
  const value = parseJson<Confirmation>(new TextDecoder().decode(readFileSync(path)));
  const areLines = (lines: unknown) =>
    isObject(lines) && Object.values(lines).every((line) => typeof line === "string");
  return typeof value?.date === "string" && areLines(value.anchors) && areLines(value.checked)
    ? value
    : undefined;
}
