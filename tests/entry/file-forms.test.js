import { expect, test } from "bun:test";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { diffLines } from "diff";
import { uuidFrom } from "../../src/base/hash.ts";
import { describeFile, idFromPath } from "../../src/entry/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";
import { renderChange } from "../../src/entry/render.ts";
import { parseSchema } from "../../src/entry/schema-json.ts";
import { openStore, outsideData, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";

const CLEAN =
  "---\nid: a1\ntitle: Café menu\n# Ask first.\ntags: [food]\nowner: Zoë\n---\n\nCrème brûlée.\nSee [[Drinks]].\n";
const FORMS = {
  clean: (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  BOM: (text) => Buffer.from(`\ufeff${text}`),
  "two BOMs": (text) => Buffer.from(`\ufeff\ufeff${text}`),
  "blank lines above": (text) => Buffer.from(`\n \n${text}`),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "UTF-16 without a BOM": (text) => Buffer.from(text, "utf16le"),
  "Windows-1252": (text) => Buffer.from(text, "latin1"),
};
const read = (bytes, path = "a.md") => describeFile(parseFile(Buffer.from(bytes)), path);

test.each(Object.keys(FORMS))("%s reads as the clean file, and a write keeps the form", (name) => {
  const form = FORMS[name];
  expect(read(form(CLEAN))).toEqual(read(CLEAN));
  const change = { fields: { tags: ["déjà"] }, body: "Crème brûlée.\nTarte.\nSee [[Drinks]]." };
  const wanted = form(CLEAN.replace("food", "déjà").replace("See", "Tarte.\nSee"));
  expect(renderChange(parseFile(form(CLEAN)), "a.md", change)).toEqual({ bytes: wanted });
});

test("text that the encoding cannot hold makes the file UTF-8, with a warning", () => {
  const { bytes, warning } = renderChange(parseFile(FORMS["Windows-1252"](CLEAN)), "a.md", {
    fields: { tags: ["寿司"] },
  });
  expect(bytes.toString()).toBe(CLEAN.replace("food", "寿司"));
  expect(warning).toContain("now UTF-8");
});

test("a UTF-8 file that is cut short keeps its text, and a write to it warns", () => {
  const bytes = Buffer.from("Crème brûlée à côté du café").subarray(0, -1);
  expect(read(bytes).body).toStartWith("Crème brûlée à côté du caf");
  expect(renderChange(parseFile(bytes), "a.md", { fields: { tags: ["new"] } }).warning).toContain(
    "may be wrong",
  );
});

test.each([
  ["\x84Gru\xdf\x93", "„Gruß“"],
  ["caf\xe9", "café"],
  ["\x80 5", "€ 5"],
  ["caf\xc3\xa9 \0 \0", "café \0 \0"],
  ["\xc3\x83\xc2\xa9", "Ã©"],
])("the bytes %j are the text %j, undamaged", (bytes, body) => {
  const entry = read(Buffer.from(bytes, "latin1"));
  expect([entry.body, entry.damagedCharset]).toEqual([body, undefined]);
});

test("doctor names a file whose bytes are not all valid, and its repairs leave the file alone", async () => {
  const files = {
    "Stray.md": Buffer.concat([Buffer.from("Un café.\n"), Buffer.from([0xe9])]),
    "Old.md": FORMS["Windows-1252"](CLEAN),
  };
  const { call, entries } = await openStore({ files });
  const report = JSON.stringify(await call("doctor"));
  expect(report).toContain("damaged_encoding");
  expect(report).toContain("Stray.md");
  await call("doctor", { fix: true });
  expect(readFileSync(join(entries, "Stray.md"))).toEqual(files["Stray.md"]);
});

test.each([
  ["---\ntitle: 1.10\ntags: [no, 2031-02-03]\n---\n", { title: "1.10", tags: ["2031-02-03", "no"] }],
  ["---\nTitle: Loud\nTAGS: '#B, #a'\nType: idea\n---\n", { title: "Loud", tags: ["a", "b"], type: "idea" }],
  ["---\ntags: #b #a\n---\n", { tags: ["a", "b"], title: "File name", type: "note" }],
  ["---\nname: Named\n---\n# Heading\n", { title: "Named" }],
  ["```\n# Code\n```\n# Heading\n", { title: "File name" }],
  ["Old printer.\n\n# Setup\n", { title: "File name" }],
  ["\n<!--\n# Draft\n-->\nHeading\n===\n", { title: "Heading" }],
  ["+++\n# a comment\ndraft = true\n+++\n# Heading\n", { title: "Heading" }],
  ["---\nJust a rule above.\n---\nText\n", { body: "---\nJust a rule above.\n---\nText" }],
  ["", { title: "File name", body: "" }],
])("%j", (text, wanted) => expect(read(text, "sub/File name.md")).toMatchObject(wanted));

test("an odd file harms nothing but itself, and reading changes no byte", async () => {
  const laughs = [..."bcdefghi"].map(
    (name, i) => `${name}: &${name} [${Array(9).fill(`*${"abcdefgh"[i]}`)}]\n`,
  );
  const files = {
    "wide.md": Buffer.from("\ufeff# Wide\n\nA walrus.\n", "utf16le"),
    "date.md": "---\nvalid_at: 2024-02-30\ncreated: 2024-02-30\n---\nA walrus.\n",
    "laughs.md": `---\na: &a [x, x]\n${laughs.join("")}---\nA walrus.\n`,
    "broken.md": "---\nid: b\ntitle: Broken: twice\n---\nA walrus.\n",
    "escape.md": "---\nid: ../../out\n---\nA walrus.\n",
    "twin-1.md": "---\nid: twin\n---\nA walrus.\n",
    "twin-2.md": "---\nid: twin\n---\nA walrus.\n",
    "image.md": Buffer.from([0x89, 0x50, 0, 0, 0xff]),
    "huge.md": "A walrus. ".repeat(220_000),
    ".trash/old.md": "A walrus.",
  };
  const store = await openStore({ files });
  const outside = tempFolder();
  writeFiles(outside, { "secret.md": "A walrus." });
  symlinkSync(outside, join(store.entries, "outside"));
  const before = readFiles(store.entries, "latin1");

  const { checks } = await store.call("doctor");
  expect(checks.unreadable_file.details.map((detail) => detail.split(":")[0]).sort()).toEqual([
    ...["broken.md", "huge.md", "image.md", "laughs.md", "outside"],
  ]);
  expect(checks.unreadable_file.details.join()).toContain("broken.md: line 3");
  expect(checks.duplicate_id.ids).toEqual([uuidFrom("twin-2.md")]);
  expect((await store.call("search", { query: "walrus", as_of: "2030-01-01" })).count).toBe(7);
  expect((await store.call("recall", { entry_id: "date" })).valid_at).toBe("2024-02-30");
  const append = (entry_id) => ({ entry_id, action: "append", content: "More." });
  expect(await store.refusal("edit", append("b"))).toMatchObject({ code: "invalid" });
  expect(await store.refusal("edit", append("laughs"))).toMatchObject({ code: "too_large" });
  expect(readFiles(store.entries, "latin1")).toEqual(before);

  await store.call("edit", append("../../out"));
  expect(readdirSync(join(store.data, "history")).sort()).toEqual(
    [uuidFrom("id:../../out"), "changes.jsonl"].sort(),
  );
  await store.call("edit", append("Wide"));
  expect(readFiles(store.entries, "utf16le")["wide.md"]).toStartWith(
    `\ufeff---\nid: ${uuidFrom("wide.md")}\n`,
  );
});

test("content that starts with --- stays content", async () => {
  const store = await openStore({ files: { "bare.md": "Text.\n" } });
  const content = "---\nid: other\ntitle: Hijacked\n---\nText.";
  for (const { id, title } of [
    await store.note("Kept", content),
    await store.call("remember", { entry_id: "bare", content }),
  ]) {
    expect(await store.call("recall", { entry_id: id })).toMatchObject({ title, content });
    expect(title).toBeOneOf(["Kept", "bare"]);
  }
});

test("schema.json reads the same in every form", () => {
  const json = `${JSON.stringify({ version: 1, types: { café: { body: ["Prix"] } } }, null, 2)}\n`;
  for (const form of Object.values(FORMS))
    expect(parseSchema(form(json), "schema.json")).toEqual(parseSchema(Buffer.from(json), "schema.json"));
});

const vaults = outsideData("vaults");
const names = vaults ? readdirSync(vaults).filter((name) => name !== "licences") : [];

test.each(names)("%s opens whole and unchanged, and a tag changes only its own lines", async (name) => {
  const vault = tempFolder();
  const before = readFiles(join(vaults, name), "latin1");
  for (const [path, bytes] of Object.entries(before))
    writeFiles(vault, { [path]: Buffer.from(bytes, "latin1") });
  const paths = Object.keys(before).filter((path) => /\.md$/i.test(path) && !/(?:^|\/)\./.test(path));
  const store = await openStore({ flags: ["--entries-path", vault] });
  const { entries_scanned, checks } = await store.call("doctor");
  expect(entries_scanned).toBe(paths.length);
  expect([checks.unreadable_file.details, checks.secret.details]).toEqual([undefined, undefined]);
  expect(readFiles(vault, "latin1")).toEqual(before);

  for (const [i, path] of paths.entries()) {
    const file = parseFile(Buffer.from(before[path], "latin1"));
    const [dropped, ...kept] = file.fields.tags ?? [];
    const fields = { id: "new-id", tags: [...kept, "zz-new"].sort(), updated: "2026-01-01T00:00:00Z" };
    // The first few through the server, which costs two fsyncs each; the rest through what it calls.
    if (i < 20)
      await store.call("remember", { entry_id: file.fields.id ?? idFromPath(path), tags: fields.tags });
    const bytes = i < 20 ? readFileSync(join(vault, path)) : renderChange(file, path, { fields }).bytes;
    expect(parseFile(bytes).fields.tags).toEqual(fields.tags);
    const changed = diffLines(before[path], bytes.toString("latin1")).filter(
      (part) => part.added || part.removed,
    );
    const isExpected = (line) =>
      /^(?:(?:id|updated|tags):|\s*- zz-new)/i.test(line) ||
      (dropped && Buffer.from(line, "latin1").toString().toLowerCase().includes(dropped)) ||
      (!file.regions.yaml && /^(?:---)?\r?$/.test(line));
    const others = changed
      .flatMap(({ value }) => value.slice(0, -1).split("\n"))
      .filter((line) => !isExpected(line));
    expect({ path, others }).toEqual({ path, others: [] });
  }
});

test.each([
  ["retag", { from: "note", to: "new" }],
  ["doctor", { fix: true }],
])("%s warns when it rewrites a file with a stray byte", async (name, args) => {
  const bytes = Buffer.concat([
    Buffer.from("---\ntype: note\ntags: [note]\n---\nUn café.\n"),
    Buffer.from([0xe9]),
  ]);
  const { call } = await openStore({ files: { "Stray.md": bytes } });
  expect((await call(name, args)).warning).toContain("Stray.md had bytes");
});
