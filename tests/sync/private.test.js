import { describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { parseFile } from "../../src/entry/parse.ts";
import { isMarkedPrivate } from "../../src/entry/privacy.ts";
import { writeFiles } from "../support/inkwell.js";
import { commitFiles, entryText, git, hasGit, makeRemote, member } from "../support/team.js";

test.each([
  [true, "---\nprivate: true\n---\nText"],
  [true, "---\nPrivate: Yes\n---\nText"],
  [true, '---\n"PRIVATE" : "true" # for now\n---\nText'],
  [true, "---\r\ntitle: [oops\r\nPrivate: yes\r\n---\r\nText"],
  [true, "---\ntitle: T\nprivate:true\n---\nText"],
  [true, "---\nprivate:true\n---\nText"],
  [true, "---\ntitle: T\n  private: true\n---\nText"],
  [true, "---\ntitle: T\nprivate = true\n---\nText"],
  [true, "---\nprivate: false\nprivate: true\n---\nText"],
  [true, "---\nprivate: false\nPrivate: true\n---\nText"],
  [true, "---\nprivate: [true]\n---\nText"],
  [true, "---\nid: a\n\nprivate: true\n\nText"],
  [true, "private: true\n---\nid: a\n---\nText"],
  [true, "id: a\nprivate: true\n---\nText"],
  [true, "+++\nprivate = true\n+++\nText"],
  [true, '{ "title": "T", "private": true }\nText'],
  [true, "private:: true\n\n- Text"],
  [false, "---\nprivate: false\n---\nText"],
  [false, "---\ntitle: [oops\nPrivate: No # for now\n---\nText"],
  [false, "---\nprivate:\ntitle: T\n---\nText"],
  [false, "---\n# private: true\ntitle: T\n---\nText"],
  [false, "---\npackage:\n  private: true\n---\nText"],
  [false, "---\ntitle: T\n---\nprivate: true"],
  [false, "Private: the office subnet"],
  [false, '# Publishing\n\n```json\n{ "private": true }\n```'],
  [false, '# Publishing\n```json\n{ "private": true }\n```'],
])("private is %p for %j", (expected, text) => {
  expect(isMarkedPrivate(parseFile(Buffer.from(text)))).toBe(expected);
});

const ID = "3f6c1a52-9d0e-4b7a-8c21-5e4f7a9b0c13";
const PATH = "entries/vendor.md";
const shared = (body = "Renewed in March.") => ({ [PATH]: entryText(ID, "Vendor", body) });
const marked = (mark = "private: true\n") => ({ [PATH]: entryText(ID, "Zqx vendor", "Zqx is 40.", mark) });

describe.skipIf(!hasGit)("a private entry in a clone", () => {
  test.each([
    ["marked by hand", (clone) => writeFiles(clone, marked())],
    ["marked in broken YAML", (clone) => writeFiles(clone, marked("tags: [oops\nPrivate: yes\n"))],
    ["committed by hand", (clone) => commitFiles(clone, marked(), "Add zqx")],
    ["committed beside other files", (clone) => commitFiles(clone, { ...marked(), "x.txt": "x" }, "Add zqx")],
    [
      "marked after it was committed",
      (clone) => {
        commitFiles(clone, marked(""), "Add zqx");
        writeFiles(clone, marked());
      },
    ],
  ])("%s is kept, reported and never pushed, even after a clash", async (_, mark) => {
    const remote = makeRemote(shared());
    const ann = member("Ann", remote.clone());
    mark(ann.clone);
    await ann.note("Pool size", "Twenty.");
    expect((await ann.cli("sync")).warnings.join()).toContain(`${PATH} is not shared: it is marked private`);
    expect(await ann.problems()).toContain("marked private");
    remote.publish(shared("Renewed in April."));
    await ann.cli("sync");
    await ann.cli("sync");
    expect(remote.everything()).toContain("Twenty.");
    expect(remote.everything()).not.toMatch(/zqx/i);
    expect(Object.values(ann.files()).join()).toContain("Zqx is 40.");
  });

  test.each([
    ["moved to the user's own store", (ann, path) => renameSync(path, join(ann.data, "entries/zqx.md"))],
    ["forgotten", (ann) => ann.cli("forget", "Zqx")],
    ["purged", (ann) => ann.cli("forget", "Zqx", "--purge")],
  ])("that was committed, then marked and %s, leaves the branch", async (_, remove) => {
    const remote = makeRemote(shared());
    const ann = member("Ann", remote.clone());
    await ann.note("Zqx", "It is 40.");
    const [name, text] = Object.entries(ann.files()).find(([name]) => name.startsWith("zqx"));
    writeFiles(ann.clone, { [`entries/${name}`]: text.replace("---\n", "---\nprivate: true\n") });
    writeFiles(ann.data, { "entries/own.md": "Mine." });
    await remove(ann, join(ann.clone, "entries", name));
    await ann.note("Pool size", "Twenty.");
    expect((await ann.cli("sync")).pushed).toBe(1);
    expect(remote.everything() + git(ann.clone, "log", "--patch")).not.toMatch(/zqx/i);
    expect([ann.status(), await ann.problems()]).toEqual(["", ""]);
  });

  test("goes out once the mark is removed", async () => {
    const remote = makeRemote(shared());
    const ann = member("Ann", remote.clone());
    commitFiles(ann.clone, marked());
    await ann.cli("sync");
    writeFiles(ann.clone, shared("Renewed in May."));
    expect(await ann.cli("sync")).toEqual({ pulled: 0, pushed: 1, conflicts: 0 });
    expect(remote.everything()).not.toMatch(/zqx/i);
  });
});
