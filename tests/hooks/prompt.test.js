import { expect, test } from "bun:test";
import { hooksOn } from "../support/agents.js";
import { checkoutAt, project } from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { tempFolder } from "../support/inkwell.js";

const NOTES = [
  [
    "Uploads crash on guest orders",
    "KeyError: 'customer_id' means that the order had no account.",
    "--cues",
    "Import of orders blows up",
  ],
  ["Naming", "Name a variable for what it holds.", "--cues", "What should I call this variable?"],
  [
    "Thumbnails",
    "They are 200 pixels wide, and made by a worker.",
    "--cues",
    "How large are preview pictures?",
  ],
];

test("the prompt hook gives a note whole, and is silent where none bears", async () => {
  const { root, data } = project();
  const shop = checkoutAt(root, ["--data-path", data], data);
  const [upload] = await Array.fromAsync(NOTES, (note) => shop.note(...note));
  const fresh = () => hooksOn(shop.args, { cwd: root, session: crypto.randomUUID(), env: {} });
  const log = `${Array.from({ length: 400 }, (_, i) => `INFO worker ${i} heartbeat sent`).join("\n")}\nKeyError: 'customer_id'`;
  expect(await fresh().prompt(`What went wrong?\n${log}`)).toContain(`(id ${upload.slice(0, 8)}, `);

  expect(await fresh().prompt("How large are the preview pictures?")).toContain("200 pixels");
  for (const prompt of [
    "thanks, looks good",
    "ok",
    "1",
    "no, write the plan",
    "ja, mach weiter",
    "<task-notification>Done</task-notification>\nThumbnails are at: /tmp/pictures.output",
    "<task-notification><summary>Import of orders finished</summary></task-notification>",
    "Who won the football match in Lisbon?",
  ])
    expect([prompt, await fresh().prompt(prompt)]).toEqual([prompt, undefined]);
});

test.each(["a folder", "a remote server"])(
  "on %s, hooks bring nothing from unrelated projects",
  async (way) => {
    const shop = project();
    await shop.note("Staging port", "Staging Postgres listens on 5433.", "--project", ".");
    const args = way === "a folder" ? shop.args : ["--url", (await serve({ data: shop.data })).url];
    const question = "Which port does staging Postgres listen on?";
    expect(await hooksOn(args, { cwd: shop.root }).prompt(question)).toContain("5433");
    for (const cwd of [project({}, "https://example.com/acme/other.git").root, tempFolder()]) {
      const hooks = hooksOn(args, { cwd });
      expect(await hooks.start()).not.toContain("Staging");
      expect(await hooks.prompt(question)).toBeUndefined();
    }
  },
);
