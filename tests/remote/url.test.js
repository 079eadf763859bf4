import { expect, test } from "bun:test";
import { join } from "node:path";
import { Checkouts } from "../../src/knowledge/doubts/checkouts.ts";
import { remoteService } from "../../src/remote/service.ts";
import { openServer, serve } from "../support/http.js";
import { afterTest, connect, execute, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";

const env = { INKWELL_API_KEY: "the-key-of-this-test" };

function checkout(origin) {
  const folder = tempFolder();
  const config = `[remote "origin"]\n\turl = ${origin}\n`;
  writeFiles(folder, { ".git/HEAD": "ref: refs/heads/main\n", ".git/config": config, "src/pool.ts": "x" });
  return folder;
}

function standIn(fetch) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  afterTest(() => server.stop(true));
  return server.url.origin;
}

test.each([false, true])("stdio in front of a server offers its tools (modern: %p)", async (modern) => {
  const server = await serve({ env });
  const home = tempFolder();
  const proxy = await connect(["--url", `${server.url}/mcp/`], { env: { ...env, HOME: home }, modern });
  const direct = await server.mcp({ modern });
  const { tools } = await proxy.client.listTools();
  // The past is on the client's side.
  expect(tools.pop().name).toBe("learn");
  expect(tools).toEqual((await direct.client.listTools()).tools);

  const { id } = await proxy.note("Pool size", "Twenty connections.");
  expect(await proxy.call("recall", { entry_id: id })).toEqual(await direct.call("recall", { entry_id: id }));
  expect((await proxy.call("recall", { entry_id: id })).source).toBe("test-client");
  expect((await proxy.client.readResource({ uri: `kb://${id}` })).contents[0].text).toContain("Twenty");
  const near = { entry_id: "Pool siz" };
  expect(await proxy.refusal("recall", near)).toEqual(await direct.refusal("recall", near));
  for (const name of ["nothing", "entries", "../logout"])
    expect(await proxy.attempt(name).catch(({ code }) => code)).toBe(-32602);
  expect(Object.keys(readFiles(home)).filter((path) => path.includes("inkwell"))).toEqual([]);
});

test.each(["git@example.com:Acme/Billing.git", "ssh://forge/acme/billing"])(
  "the project of %s and its paths are stored as a local store would",
  async (origin) => {
    const server = await openServer({ env });
    const cwd = checkout(origin);
    const local = ["--data-path", tempFolder(), "--embedding-provider", "none"];
    const stored = async (where) => {
      const json = async (...args) =>
        JSON.parse((await execute([...args, ...where, "--json"], { cwd, env })).stdout);
      const file = join(cwd, "src/pool.ts");
      await json("remember", "Pool", "Twenty.", "--entry-type", "note", "--resource", file);
      await json("remember", "Use Postgres", "It fits.", "--entry-type", "decision");
      const { resource, part_of, source } = await json("recall", "Pool");
      const hubs = (await json("list", "--entry-type", "hub")).entries;
      return { resource, part_of, source, hubs, about: (await json("list", "--resource", file)).count };
    };
    const remote = await stored(["--url", server.url]);
    expect(remote).toEqual(await stored(local));
    expect(remote).toMatchObject({
      resource: "src/pool.ts",
      about: 1,
      hubs: [{ title: "billing", members: 2 }],
    });
  },
);

test("each way of not getting through has its own message", async () => {
  const server = await openServer({ env });
  const failure = async (url, key) => {
    const { stdout, status } = await execute(["tags", "--json", "--url", url], {
      env: { INKWELL_API_KEY: key },
    });
    expect([status, stdout.includes("wrong")]).toEqual([1, false]);
    return JSON.parse(stdout).error;
  };
  expect(await failure(server.url, "")).toMatch(/needs a key; set INKWELL_API_KEY/);
  expect(await failure(server.url, "wrong")).toMatch(/refused the key/);
  expect(await failure(server.url, "wrong\nkey")).toMatch(/character that no key has/);
  expect(await failure("localhost:1", "")).toMatch(/starts with http/);
  expect(
    await failure(
      standIn(() => new Response("<html>")),
      "",
    ),
  ).toMatch(/not as Inkwell does/);
  expect(
    await failure(
      standIn(() => Response.redirect(server.url, 307)),
      "wrong",
    ),
  ).toMatch(/redirects to/);

  const silent = remoteService(
    { url: standIn(() => new Promise(() => {})) },
    new Checkouts(false, console.log),
    50,
  );
  await expect(silent.call("tags", {}, {})).rejects.toThrow(/did not answer within 0.05 s/);
});

test("the proxy outlives a restart of the server", async () => {
  const server = await serve();
  const proxy = await connect(["--url", server.url]);
  await proxy.note("Before", "The restart.");
  await server.stop();
  expect((await proxy.refusal("list")).error).toMatch(/cannot be reached/);
  await serve({ data: server.data, flags: ["--port", new URL(server.url).port] });
  expect((await proxy.call("list")).count).toBe(1);
});

test("dashboard names the server's own address, given that of its MCP route", async () => {
  const url = standIn(() => new Response());
  expect(JSON.parse((await run(["dashboard", "--url", `${url}/mcp`, "--json"])).stdout)).toEqual({ url });
});

test("a server with a key stores nothing that is meant to be private", async () => {
  const server = await openServer({ env });
  const note = { title: "Mine", content: "Only mine.", entry_type: "note", private: true };
  expect((await (await server.mcp()).refusal("remember", note)).error).toContain("leave out private");
  const words = ["remember", "Mine", "Only mine.", "--entry-type", "note", "--private", "--url", server.url];
  expect((await run(words, { env })).stderr).toContain("leave out private");
  expect((await server.call("list")).total).toBe(0);
});
