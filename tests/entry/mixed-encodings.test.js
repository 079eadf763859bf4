import { expect, test } from "bun:test";
import { decode, encode } from "../../src/entry/encoding.ts";
import { describeFile } from "../../src/entry/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";
import { renderChange } from "../../src/entry/render.ts";
import { damageTo } from "../../src/knowledge/read/damage.ts";

const mixed = (start) => Buffer.concat([Buffer.from(start), Buffer.from("Thé.\n", "latin1")]);
const TEXT = "---\nid: a1\ntags: [food]\n---\n\nCrème brûlée, с чаем.\n";

test("every byte of Windows-1252 is written back", () => {
  const bytes = Buffer.from([...Array(224).keys()].flatMap((i) => [i + 32, 32]));
  const { text, encoding } = decode(bytes);
  expect(encoding).toEqual({ charset: "windows-1252", bom: false });
  expect(encode(text, encoding)).toEqual(bytes);
});

test("a file that mixes UTF-8 with Windows-1252 is reported, and a write keeps its other bytes", () => {
  const file = parseFile(mixed(TEXT));
  expect(damageTo(describeFile(file, "a.md"))).toContain("save it as UTF-8");
  expect(renderChange(file, "a.md", { fields: { tags: ["new"] } })).toEqual({
    bytes: mixed(TEXT.replace("food", "new")),
    warning: expect.stringContaining("may be wrong"),
  });
  expect(() => renderChange(file, "a.md", { fields: { tags: ["寿司"] } })).toThrow("save it as UTF-8");
});

test("with a byte order mark, a stray byte spoils only itself", () => {
  expect(describeFile(parseFile(mixed(`\ufeff${TEXT}`)), "a.md")).toMatchObject({
    id: "a1",
    body: "Crème brûlée, с чаем.\nTh\ufffd.",
    damagedCharset: "utf-8",
  });
});
