import { expect, test } from "bun:test";
import { hooksOn } from "../support/agents.js";
import { project } from "../support/checkouts.js";

/** A clone of a project with one note in `.inkwell/`. */
async function cloneWithNote(...flags) {
  const shop = project();
  await shop.json("init");
  await shop.note("Staging resets on Mondays", "Seed it again.", "--project", ".");
  shop.commit();
  return shop.clone(...flags);
}

test("a sparse checkout without .inkwell/ says so in every reply, until it has the folder", async () => {
  const part = await cloneWithNote();
  part.git("sparse-checkout", "set", "--cone", "--sparse-index", "src");
  const remedy = "git sparse-checkout add .inkwell";
  const agent = await part.agent();
  for (const name of ["brief", "list", "doctor"]) expect((await agent.call(name)).warning).toContain(remedy);
  expect((await agent.note("Pager", "Ask Kim.", { project: "." })).warning).toContain("your own store");
  expect((await agent.refusal("recall", { entry_id: "Staging resets on Mondays" })).error).toContain(remedy);
  expect(await hooksOn(part.args, { cwd: part.root }).start()).toContain(remedy);

  part.git(...remedy.split(" ").slice(1));
  expect((await agent.call("list")).warning ?? "").not.toContain("sparse");
  expect((await part.json("brief")).text).toContain("Mondays");
});

test("a sparse checkout of a repository without .inkwell/ says nothing of it", async () => {
  const shop = project();
  shop.git("sparse-checkout", "set", "--cone", "src");
  expect(await shop.json("brief")).not.toHaveProperty("warning");
});
