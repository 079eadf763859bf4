import { expect, test } from "bun:test";
import { join } from "node:path";
import { serve } from "../support/http.js";
import { ROOT, readFiles } from "../support/inkwell.js";

const env = { INKWELL_API_KEY: "the-key-of-this-test" };
const FIXTURE = readFiles(join(ROOT, "tests/fixtures/conflicts-v5/entries"));
const rewritten = (change) =>
  Object.fromEntries(Object.entries(FIXTURE).map(([name, text]) => [name, change(text)]));

test.each([
  ["as they are stored", FIXTURE],
  ["with a notice in other words", rewritten((text) => text.replace(/\) in: .*/, ") and lost."))],
  [
    "as version 0.1 stored them",
    rewritten((text) =>
      text
        .replace(/sync_conflict:\n(?: .*\n)+/, "")
        .replace("not_chosen", "Another successor was chosen")
        .replace("replaced_in_repository", "Replaced by an entry in the repository"),
    ),
  ],
])("conflicts and Inkwell's own deprecations are understood %s", async (_, files) => {
  const { ok } = await serve({ files, env });
  const { conflicts } = await ok("GET", "/api/dashboard/conflicts");
  expect(conflicts.map(({ kind, kept }) => [kind, kept.id]).sort()).toEqual([
    ["edit", "port"],
    ["successors", "host-a"],
  ]);
  const recall = (entry_id) => ok("POST", "/api/recall", { entry_id });
  expect((await recall("host-b")).deprecated).toBe("Another successor was chosen");
  expect((await recall("region")).deprecated).toBe("Replaced by an entry in the repository");
  await ok("POST", "/api/resolve", { entry_id: "[Sync Conflict] Staging port" });
  expect(await recall("port")).toMatchObject({
    title: "Staging port",
    deprecated: "It moved. Twice",
    content: "It is 6432.",
  });
});

test("advice on arguments is kept apart, so that the dashboard can leave it out", async () => {
  const { url } = await serve({ env });
  const remember = async (client, args) => {
    const headers = {
      authorization: `Bearer ${env.INKWELL_API_KEY}`,
      "content-type": "application/json",
      "inkwell-client": client,
    };
    const body = JSON.stringify({ title: client, content: `Text of ${client}.`, force: true, ...args });
    return (await fetch(`${url}/api/remember`, { method: "POST", headers, body })).json();
  };
  const problem = "An entry of type decision belongs to a project and there is no current one";
  expect(await remember("dashboard", { entry_type: "decision" })).toMatchObject({
    problem,
    error: expect.stringContaining(`${problem}; pass project`),
  });
  expect((await remember("dashboard", { entry_type: "hub" })).warnings).toContain("Type hub needs resource.");
  expect((await remember("agent", { entry_type: "hub" })).warnings.join()).toContain("needs resource; pass");
});
