import { expect, test } from "bun:test";
import { StorePool } from "../../src/teams/store-pool.ts";
import { eventually } from "../support/inkwell.js";

function poolWith(options) {
  const story = [];
  const open = async (name) => {
    story.push(`open ${name}`);
    if (story.join() === "open flaky") throw new Error("not now");
    return { close: () => Bun.sleep(5).then(() => story.push(`closed ${name}`)) };
  };
  const pool = new StorePool({ open, idleMs: 60_000, most: 2, ...options });
  return { pool, story, touch: (name) => pool.use(name, async () => {}) };
}

test("a store opens once for callers who come together, and closes when idle", async () => {
  const { story, touch } = poolWith({ idleMs: 10 });
  await Promise.all([touch("a"), touch("a")]);
  await eventually(() => expect(story).toEqual(["open a", "closed a"]));
});

test("the longest idle makes room, never one in use, and reopens only once it has closed", async () => {
  const { pool, story, touch } = poolWith();
  await pool.use("busy", async () => {
    for (const name of ["a", "b", "a"]) await touch(name);
    expect(story.filter((step) => !step.endsWith("b"))).toEqual([
      "open busy",
      "open a",
      "closed a",
      "open a",
    ]);
  });
  await pool.close();
  expect(story.filter((step) => step.startsWith("closed"))).toHaveLength(4);
});

test("a failure to open is not remembered", async () => {
  const { pool, touch } = poolWith();
  await expect(touch("flaky")).rejects.toThrow("not now");
  await touch("flaky");
  expect(pool.size).toBe(1);
});
