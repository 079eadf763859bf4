import { expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { openStore, readFiles } from "../support/inkwell.js";

const base64 = (bytes) => randomBytes(bytes).toString("base64");
const MARK = /\{pasted-data:\w+\}/;
const fenced = (kind, text) => `## Drawing\n\`\`\`${kind}\n${text}\n\`\`\``;
const shapes = { type: "excalidraw", elements: Array(30).fill({ strokeColor: "#1e1e1e", text: "`a`" }) };

test.each([
  ["an image", base64(60_000), (data) => `![shot](data:image/png;base64,${data})`],
  ["a small image", base64(600), (data) => `<img src="data:image/png;base64,${data}">`],
  ["wrapped lines", base64(3001).replace(/.{76}/g, "$&\n"), (data) => data],
  ["a packed drawing", base64(3000).replace(/.{256}/g, "$&\n\n"), (data) => fenced("compressed-json", data)],
  ["a drawing", JSON.stringify(shapes, null, "\t"), (data) => fenced("json", data)],
  [
    "a drawing with sorted keys",
    JSON.stringify({ elements: shapes.elements, type: "excalidraw" }),
    (data) => fenced("json", data),
  ],
])("%s is a mark in recall, and survives being written back", async (_, data, around) => {
  const bodyWith = (text) => `A walrus.\n\n${around(text)}\n\nA seal.`;
  const { call, entries } = await openStore({ files: { "a.md": bodyWith(data) } });
  const { content, pasted_data, next_offset } = await call("recall", { entry_id: "a" });
  const [mark] = MARK.exec(content);
  expect([content, typeof pasted_data, next_offset]).toEqual([bodyWith(mark), "string", undefined]);
  expect((await call("recall", { entry_id: "a", section: mark, max_tokens: 1e6 })).content).toBe(data);
  for (const query of ["strokeColor", '"strokeColor"'])
    expect((await call("search", { query })).results).toEqual([]);

  await call("remember", { entry_id: "a", content: content.replace("walrus", "whale") });
  await call("edit", {
    entry_id: "a",
    action: "replace_text",
    find: around(mark),
    content: `Look:\n\n${around(mark)}`,
  });
  expect(readFiles(entries)["a.md"]).toContain(`A whale.\n\nLook:\n\n${around(data)}\n\nA seal.`);
});

test("data is dropped only knowingly, and can move to another entry", async () => {
  const image = base64(900);
  const files = { "a.md": `Text.\n\n## Shot\n\n![](data:image/png;base64,${image})` };
  const { call, refusal, note, entries } = await openStore({ files });
  const { content, version } = await call("recall", { entry_id: "a" });
  const [mark] = MARK.exec(content);
  expect((await refusal("remember", { entry_id: "a", content: "Only text." })).error).toContain(mark);
  const mistyped = content.replace(MARK, "{pasted-data:000000000000}");
  expect((await refusal("remember", { entry_id: "a", content: mistyped })).code).toBe("invalid");
  expect(readFiles(entries)).toEqual(files);

  const { id } = await note("The shot", `![](data:image/png;base64,${mark})`, { force: true });
  expect(Object.values(readFiles(entries)).filter((text) => text.includes(image))).toHaveLength(2);
  const dropped = await call("remember", { entry_id: "a", content: "Only text.", expected_version: version });
  expect(dropped.warnings.join()).toContain(`restore version ${version}`);
  const edited = await call("edit", { entry_id: id, action: "replace_text", find: mark, content: "" });
  expect(edited.warnings.join()).toContain("was removed");
});

test("the rule of a wide table is no data", async () => {
  const body = `| a |\n| ${"-".repeat(3000)} |\n| b |`;
  const { call } = await openStore({ files: { "a.md": body } });
  expect((await call("recall", { entry_id: "a" })).content).toBe(body);
});
