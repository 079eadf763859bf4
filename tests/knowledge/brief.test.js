import { expect, test } from "bun:test";
import { countTokens } from "../../src/base/tokens.ts";
import { BINARY, openStore } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const many = (type, hub, count, body) =>
  Array.from({ length: count }, (_, i) => [
    `${hub}-${type}-${i}.md`,
    entryFile({ type, part_of: [hub], created: hub === "shop" ? "2020-01-01" : "2024-01-01" }, body),
  ]);
const files = Object.fromEntries([
  ["acme.md", entryFile({ id: "acme", type: "hub" }, "")],
  ["shop.md", entryFile({ id: "shop", type: "hub", part_of: ["acme"] }, "**Stack:** 日本語 ".repeat(80))],
  ...many("preference", "shop", 30, "**Preference:**\nTabs,\nalways.\n**Scope:** all"),
  ...many("decision", "shop", 3, "**Chosen**: Postgres"),
  ...many("decision", "acme", 60, "Long. ".repeat(200)),
  ...many("note", "shop", 30, "[x](kb://nothing#derived)"),
  ...many("idea", "shop", 30, "Maybe."),
]);

test("a brief keeps to any budget, shares it among its parts, and puts the project's own first", async () => {
  const { call } = await openStore({ files, flags: ["--project", "shop"] });
  for (const max_tokens of [10, 50, 200, 800, 3000])
    expect(countTokens((await call("brief", { max_tokens })).text)).toBeLessThanOrEqual(max_tokens);
  const { project, text } = await call("brief");
  expect(project).toBe("shop");
  expect(text).toMatch(
    /part of acme.*Preferences:.*\): Tabs, always\. \(scope: all\).*more.*Stale.*is gone.*Recent changes/s,
  );
  expect(text).toMatch(/Current decisions:\n- shop-decision-\d \(\w{8}\).*: Postgres.*\n/);
  expect((await call("brief", { project: "acme" })).text).not.toContain("Preferences");
});

test.each([false, true])("the brief and entries are resources (modern protocol: %p)", async (modern) => {
  const { client, call, note } = await openStore({ files, modern, command: [BINARY] });
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  const { id } = await note("Why 50% / 50%", "Fair.");
  const listed = [];
  let cursor;
  do {
    const page = await client.listResources({ cursor });
    listed.push(...page.resources.map(({ uri }) => uri));
    cursor = page.nextCursor;
  } while (cursor);
  expect([listed[0], new Set(listed).size]).toEqual(["inkwell://brief", 157]);
  expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(2);
  expect(await read("inkwell://brief/shop")).toBe((await call("brief", { project: "shop" })).text);
  expect(await read("inkwell://brief")).toStartWith("All projects");
  for (const name of [id, encodeURIComponent("Why 50% / 50%")])
    expect(await read(`kb://${name}`)).toBe("# Why 50% / 50%\n\nFair.");
  expect(await read("kb://shop-note-1")).toContain('> Stale: "nothing" is gone');
  for (const uri of ["kb://absent", "file:///x", "inkwell://brief/absent"])
    await expect(read(uri)).rejects.toThrow();
});

test("with no project the brief names none", async () => {
  const { call } = await openStore();
  expect(await call("brief")).toEqual({ text: "All projects: nothing is stored yet." });
});
