// Notes on a real repository, written over its history: the text is the repository's own comments and docs.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { uuidFrom } from "../../src/base/hash.ts";
import { isoSecond } from "../../src/base/time.ts";
import { Checkout } from "../../src/code/checkout/index.ts";
import type { AnchorRecord } from "../../src/entry/anchors.ts";
import { currentProjectAt, headStampOf, repositoryIdAt } from "../../src/git/repository.ts";
import { seededRandom } from "../../tests/harness/random.ts";
import type { Note } from "../support/corpus.ts";

export interface CodeNote extends Note {
  created: string;
  anchors?: AnchorRecord;
  /** The function that it is about. */
  subject: { name: string; path: string };
}

const COMMITS = 500;
/** A function of Go, with the comment above it and its body. */
const FUNCTION = /((?:^\/\/.*\n)*)^func (?:\([^)]*\) )?(\w{6,})\(.*\n((?:\t.*\n|\n)*)/gm;

export const git = (root: string, ...args: string[]) =>
  execFileSync("git", ["-C", root, ...args], { maxBuffer: 2 ** 28 }).toString();

/** The hub of the repository, and `count` notes that are spread over its last commits, each with its record. */
export async function makeCodeNotes(root: string, count: number): Promise<{ hub: Note; notes: CodeNote[] }> {
  const random = seededRandom(5);
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
  const pathsOf = (glob: string) => git(root, "ls-files", glob).trim().split("\n");
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const prose = pathsOf("*.md").flatMap((path) => read(path).match(/^[A-Z][^\n|[\]{}<]{60,250}\.$/gm) ?? []);
  const key = currentProjectAt(root)?.name ?? root;
  const hub = { id: uuidFrom(key), title: "code", tags: [], type: "hub", resource: key, body: "The code." };
  const checkout = new Checkout(
    { root, id: repositoryIdAt(root), headStamp: () => headStampOf(root) },
    (error) => {
      throw error;
    },
  );

  const notes: CodeNote[] = [];
  const commits = git(root, "rev-list", "--first-parent", "--timestamp", `-${COMMITS}`, "HEAD")
    .trim()
    .split("\n");
  for (const [i, row] of commits.toReversed().entries()) {
    const [seconds, commit = ""] = row.split(" ");
    git(root, "reset", "-q", "--hard", commit);
    const paths = pathsOf("*.go").filter((path) => !path.endsWith("_test.go"));
    const record = await checkout.recorder("");
    while (notes.length < (count * (i + 1)) / commits.length) {
      const path = pick(paths);
      const functions = [...read(path).matchAll(FUNCTION)];
      if (functions.length === 0) continue;
      const [, comment = "", name = "", code = ""] = pick(functions);
      const callee = pick(code.match(/\b[a-z]+[A-Z]\w+(?=\()/g) ?? []);
      const about = comment
        .replace(/^\/\/ ?/gm, "")
        .replaceAll("\n", " ")
        .slice(0, 400);
      const where = `\`${name}\` is in ${path}${callee ? `, and calls \`${callee}\`` : ""}.`;
      const title = `${name}: ${pick(prose).split(" ").slice(0, 6).join(" ").replaceAll("`", "")}`;
      const body = [about, where, pick(prose), pick(prose)].join(" ").trim();
      const [id, date] = [uuidFrom(`code note ${notes.length}`), Number(seconds) * 1000];
      const { anchors } = await record(
        { id, version: "", text: `${title}\n${body}`, date, isOwn: true },
        true,
      );
      const created = isoSecond(date);
      notes.push({
        id,
        title,
        tags: [],
        type: "note",
        part_of: [hub.id],
        created,
        anchors,
        body,
        subject: { name, path },
      });
    }
  }
  return { hub, notes };
}
