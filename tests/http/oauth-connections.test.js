import { expect, test } from "bun:test";
import { ADMIN_KEY, openServer, openTeams } from "../support/http.js";
import { BINARY, readFiles, run } from "../support/inkwell.js";
import { CALLBACK, oauthClient } from "../support/oauth.js";

async function connect(server, client_name, key) {
  const client = await oauthClient(server, { client_name });
  const tokens = await client.connect(key);
  return { ...server.as(tokens.access_token), refresh: () => client.refresh(tokens) };
}

const clientsOf = async (holder) => (await holder.ok("GET", "/api/clients")).clients;
const namesIn = (clients) => clients.map(({ name }) => name).sort();
const statusOf = async (client) => (await client.request("GET", "/api/tags")).status;

test.each(["its folder", "--url"])("one client is disconnected through %s", async (way) => {
  const server = await openServer({ env: { INKWELL_API_KEY: "the-key-of-this-test" } });
  const where = way === "--url" ? [way, server.url] : server.args;
  const inkwell = (...args) =>
    run([...args, ...where], {
      command: [BINARY],
      env: { INKWELL_API_KEY: way === "--url" ? server.key : "" },
    });
  expect((await inkwell("list-clients")).stdout).toContain("No client is connected");
  const [chat, editor] = [
    await connect(server, "Chat", server.key),
    await connect(server, "Editor", server.key),
  ];
  await (await oauthClient(server, { client_name: "Never came back" })).code(server.key);
  const stream = await chat.follow("/sse");
  const rows = (await inkwell("list-clients")).stdout.trim().split("\n");
  expect(rows).toHaveLength(2);
  const row = rows.find((row) => row.includes("Chat"));
  expect(row).toMatch(new RegExp(`reads and writes .* ${CALLBACK}`));
  const [id] = row.split(" ");

  expect((await inkwell("disconnect-client", id)).stdout).toContain("Disconnected Chat.");
  await stream.ended;
  expect([await statusOf(chat), await statusOf(editor)]).toEqual([401, 200]);
  expect((await chat.refresh()).json.error).toBe("invalid_grant");
  expect(namesIn(await clientsOf(server))).toEqual(["Editor"]);
  for (const wrong of [id, "../x"])
    expect(JSON.parse((await inkwell("disconnect-client", wrong, "--json")).stdout).code).toBe("not_found");
});

test("a key has only its own clients, and a replaced key's leave the list", async () => {
  const server = await openTeams();
  const [alpha, beta] = [await server.addTeam("alpha"), await server.addTeam("beta")];
  const rotate = (read_only) => server.ok("POST", "/admin/api/teams/alpha/rotate", { read_only });
  const reader = server.as((await rotate(true)).api_key);
  const full = await connect(server, "full", alpha.key);
  await connect(server, "reader", reader.key);
  await connect(server, "other", beta.key);
  const names = (holder) => clientsOf(holder).then(namesIn);
  expect(await Promise.all([server, alpha, reader, beta].map(names))).toEqual([
    ["full", "other", "reader"],
    ["full", "reader"],
    ["reader"],
    ["other"],
  ]);
  const { id } = (await clientsOf(alpha)).find(({ name }) => name === "full");
  const attempt = async (holder) => (await holder.request("POST", `/api/clients/${id}/disconnect`)).status;
  expect(await Promise.all([server.as(), beta, reader, full].map(attempt))).toEqual([401, 404, 404, 403]);
  expect(await statusOf(full)).toBe(200);

  await rotate(false);
  for (const where of [server.args, ["--url", server.url]]) {
    const env = { INKWELL_ADMIN_API_KEY: ADMIN_KEY };
    const { clients } = JSON.parse((await run(["list-clients", "--json", ...where], { env })).stdout);
    expect(namesIn(clients)).toEqual(["other", "reader"]);
  }
});

test("a server's own key is marked in the files only if it is too long to guess", async () => {
  const env = { INKWELL_API_KEY: "k".repeat(32), INKWELL_READ_ONLY_KEY: "short" };
  const server = await openServer({ env });
  await connect(server, "short", "short");
  expect(JSON.stringify(readFiles(`${server.data}/oauth`))).not.toContain("key_mark");
  await connect(server, "long", server.key);
  const after = async (changes) =>
    namesIn(await clientsOf(await openServer({ data: server.data, env: { ...env, ...changes } })));
  expect(await after({ INKWELL_API_KEY: "n".repeat(32) })).toEqual(["short"]);
  expect(await after({ INKWELL_PUBLIC_URL: "https://other.example" })).toEqual([]);
});
