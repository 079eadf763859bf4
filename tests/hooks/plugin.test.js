import { expect, test } from "bun:test";
import { join } from "node:path";
import { HOOK_EVENTS, hookGroup } from "../../src/hooks/events.ts";
import { BINARY, DENO, openStore, ROOT, readFiles } from "../support/inkwell.js";

const files = readFiles(join(ROOT, "plugins/inkwell-hooks"));

test("the plugin has the hooks that setup installs, and the package's version", async () => {
  const hooks = Object.fromEntries(HOOK_EVENTS.map((event) => [event, [hookGroup(event, "inkwell")]]));
  expect(JSON.parse(files["hooks/hooks.json"])).toEqual({ hooks });
  const { version } = await Bun.file(join(ROOT, "package.json")).json();
  for (const folder of [".claude-plugin", ".codex-plugin"])
    expect(JSON.parse(files[`${folder}/plugin.json`]).version).toBe(version);
});

test.each([
  ["the binary", { command: [BINARY] }],
  ["Deno", { command: DENO, modern: true }],
])("%s offers each of the plugin's texts as a prompt", async (_, options) => {
  const { client } = await openStore({ command: [BINARY], ...options });
  const { prompts } = await client.listPrompts();
  expect(prompts).toHaveLength(Object.keys(files).filter((path) => path.endsWith(".md")).length);
  for (const { name, description } of prompts) {
    const file = files[`skills/${name}/SKILL.md`] ?? files[`agents/${name}.md`];
    expect(file).toContain(`description: ${description}\n`);
    expect((await client.getPrompt({ name })).messages[0].content.text).toBe(
      file.slice(file.indexOf("\n\n") + 2),
    );
  }
  expect(await client.getPrompt({ name: "nope" }).catch((error) => error.message)).toContain("save-memories");
});
