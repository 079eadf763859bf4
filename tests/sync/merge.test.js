import { describe, expect, test } from "bun:test";
import { mergeEntry } from "../../src/entry/merge/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";
import { BUILT_IN_SCHEMA } from "../../src/entry/schema.ts";
import { mergeFiles } from "../../src/sync/merge/files.ts";

const file = (yaml, body = "text") => Buffer.from(`---\n${yaml}\n---\n\n${body}\n`);
const merged = (...sides) => {
  const { bytes, clashes } = mergeEntry(...sides);
  return { text: bytes.toString(), clashes };
};

describe("entries", () => {
  test("lists merge as sets, and the later date stays", () => {
    const yaml = (tags, hubs, day) =>
      `tags: [${tags}]\npart_of: [${hubs}]\nupdated: 2026-01-0${day}T00:00:00Z`;
    expect(
      merged(file(yaml("a, b", "p", 1)), file(yaml("b, c", "p, q", 3)), file(yaml("a, b, d", "r", 2))),
    ).toEqual({
      text: file(yaml("b, c, d", "r, q", 3)).toString(),
      clashes: [],
    });
  });

  test("unknown keys, comments and fingerprints merge key by key", () => {
    const base = file("title: T\nowner: ann\nsteps:\n  - one\nchecked:\n  a: x\n  b: x");
    const ours = file(
      "title: T\nowner: bob\nsteps:\n  - one\n  - two\nchecked:\n  a: o\n  b: x\n# why\nmine: 1",
    );
    const theirs = file(
      "title: U\nowner: ann\nsteps:\n  - zero\n  - one\nchecked:\n  a: x\n  b: t\ntheirs: 2",
    );
    const both =
      "title: U\nowner: bob\nsteps:\n  - zero\n  - one\n  - two\nchecked:\n  a: o\n  b: t\ntheirs: 2\n# why\nmine: 1";
    expect(merged(base, ours, theirs)).toEqual({ text: file(both).toString(), clashes: [] });
  });

  test("where a key clashes theirs wins, and the rest still merges", () => {
    const result = merged(
      file("title: T\nowner: a"),
      file("title: O\nowner: o", "new"),
      file("title: R\nowner: r"),
    );
    expect(result).toEqual({
      text: file("title: R\nowner: r", "new").toString(),
      clashes: ["owner", "title"],
    });
  });

  test("private text is not merged into a file that lacks the mark", () => {
    const sides = ["a:: 1\n\nx\ny\n", "private:: true\n\nx\ny\nmine\n", "a:: 2\n\nx\ny\n"];
    expect(merged(...sides.map((text) => Buffer.from(text)))).toEqual({
      text: sides[2],
      clashes: ["content"],
    });
  });

  test("other line ends and encodings are no change", () => {
    const windows = (bytes) => Buffer.from(`\ufeff${bytes.toString().replaceAll("\n", "\r\n")}`, "utf16le");
    const { bytes, clashes } = mergeEntry(
      file("a: 1", "x\ny"),
      file("a: 2", "X\ny"),
      windows(file("a: 1", "x\nY")),
    );
    expect({ bytes, clashes }).toEqual({ bytes: windows(file("a: 2", "X\nY")), clashes: [] });
  });

  test("a file without frontmatter gets none, and its title follows its heading", () => {
    const sides = ["# Old\n\na\nb\n", "# New\n\na\nb\n", "# Old\n\nb\n"].map((text) => Buffer.from(text));
    expect(merged(...sides)).toEqual({ text: "# New\n\nb\n", clashes: [] });
  });
});

describe("files", () => {
  const changes = (byPath) =>
    new Map(Object.entries(byPath).map(([path, [before, after]]) => [path, { before, after }]));
  const merge = (ours, theirs) =>
    mergeFiles(changes(ours), changes(theirs), { schema: BUILT_IN_SCHEMA, fileNames: "slug" });
  const texts = ({ files }) =>
    Object.fromEntries([...files].map(([path, bytes]) => [path, bytes && parseFile(bytes).body]));
  const [base, edited] = [file("id: x", "a\nb"), file("id: x", "A\nb")];

  test("an edit follows a rename, on either side", () => {
    const renaming = { "old.md": [base], "new.md": [undefined, file("id: x", "a\nB")] };
    const editing = { "old.md": [base, edited] };
    for (const result of [merge(renaming, editing), merge(editing, renaming)])
      expect(texts(result)).toEqual({ "old.md": undefined, "new.md": "A\nB" });
  });

  test("an edit beats a deletion, and a bare rename does not", () => {
    expect(texts(merge({ "a.md": [base, edited] }, { "a.md": [base] }))).toEqual({ "a.md": "A\nb" });
    expect(texts(merge({ "a.md": [base] }, { "a.md": [base, edited] }))).toEqual({ "a.md": "A\nb" });
    expect(
      Object.values(texts(merge({ "a.md": [base], "b.md": [undefined, base] }, { "a.md": [base] }))),
    ).toEqual([undefined, undefined]);
  });

  test("two entries that want one name both stay", () => {
    const result = merge(
      { "a.md": [undefined, file("id: o", "ours")] },
      { "a.md": [undefined, file("id: t", "theirs")] },
    );
    expect(Object.values(texts(result))).toEqual(["theirs", "ours"]);
    expect(result.copies).toEqual([]);
  });

  test("a file with broken YAML is kept whole in its conflict copy", () => {
    const broken = file("id: x\ntitle: [oops", "mine");
    const { files, copies } = merge({ "a.md": [base, broken] }, { "a.md": [base, edited] });
    const copy = parseFile(files.get(copies[0]));
    expect(files.get("a.md")).toEqual(edited);
    expect(copy.problem).toBeUndefined();
    expect(copy.body).toContain(broken.toString());
  });
});

test("anchors never conflict", () => {
  const record = (...rows) =>
    file(
      `title: T${rows.length ? '\nanchors:\n  "@repository": r' : ""}${rows.map((row) => `\n  ${row}`).join("")}`,
    );
  const anchorsAfter = (...sides) => {
    const { bytes, clashes } = mergeEntry(...sides);
    expect(clashes).toEqual([]);
    return parseFile(bytes).fields.anchors;
  };
  const base = record("a: x@1", "b: x@1");
  expect(anchorsAfter(base, record("a: x@2", "c: x@2"), record("a: x@3", "b: x@1"))).toEqual({
    "@repository": "r",
    a: "x@3",
    c: "x@2",
  });
  expect(anchorsAfter(base, record(), record("a: x@3", "b: x@1"))).toEqual({
    "@repository": "r",
    a: "x@3",
    b: "x@1",
  });
  expect(anchorsAfter(record(), record("a: x@2"), record("a: x@3"))).toEqual({
    "@repository": "r",
    a: "x@3",
  });
});
