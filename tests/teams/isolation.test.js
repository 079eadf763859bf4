import { expect, test } from "bun:test";
import { join } from "node:path";
import { openApiRoute } from "../../src/http/api/openapi.ts";
import { PAGE_ROUTES } from "../../src/http/dashboard/routes.ts";
import { oauthRoutes } from "../../src/http/oauth/routes.ts";
import { ADMIN_KEY, openTeams, serveTeams } from "../support/http.js";
import { eventually, readFiles } from "../support/inkwell.js";
import { withToken } from "../support/oauth.js";

/** Every word that only the team alpha knows has this in it. */
const SECRET = /zebra/i;
const OPEN_ROUTES = ["/health", "/login", "/logout"];

/** Alpha has a project, linked entries, history, a deletion and searches. Beta has near twins of them. */
async function twoTeams(credential) {
  const server = await serveTeams({ model: true, flags: ["--query-log", "queries.jsonl"] });
  const holder = ({ key }) => (credential === "token" ? withToken(server, key) : server.as(key));
  const [alpha, beta, gone] = await Promise.all(
    ["alpha", "beta", "gone"].map((name) => server.addTeam(name).then(holder)),
  );
  const events = await beta.follow("/api/events");
  const more = { tags: ["zebra-tag"], project: "zebra project", source: "zebra author" };
  const { id } = await alpha.note("Staging database port zebra", "It listens on 5433, zebra.", more);
  await alpha.call("edit", { entry_id: id, action: "append", content: "More zebra.", reason: "zebra" });
  await alpha.note("Zebra link", `Rests on [it](kb://${id}#derived).`);
  await alpha.call("forget", { entry_id: (await alpha.note("Zebra deleted", "Gone.")).id });
  await alpha.call("search", { query: "zebra unanswered" });
  await server.ok("POST", "/admin/api/teams/gone/revoke");
  const reader = await holder({
    key: (await server.ok("POST", "/admin/api/teams/alpha/rotate", { read_only: true })).api_key,
  });
  const ids = (await alpha.call("history")).versions.map((version) => version.id);
  return { server, alpha, beta, gone, reader, events, id, ids };
}

/** Ways to ask for alpha's entry that do not themselves contain the secret, nor a whole id. */
function argumentsFor({ properties, required = [] }, id) {
  const values = {
    entry_id: [id.slice(0, 8), "Staging database port"],
    query: ["staging database port", "zebr*", "zebrs"],
    id: [id.slice(0, 8)],
    focus: [id.slice(0, 8)],
    text: ["staging"],
    q: ["staging database port"],
    project: ["zebr project"],
    title: ["Staging database port"],
    content: ["It listens on 5433."],
    entry_type: ["note"],
    from: ["zebr-tag"],
    to: ["other"],
    name: ["intruder"],
  };
  const choices = (name) =>
    values[name] ?? properties[name].enum ?? (properties[name].type === "boolean" ? [true] : ["x"]);
  const needed = [...required, ...("title" in properties ? ["title", "content", "entry_type"] : [])];
  const base = Object.fromEntries(needed.map((name) => [name, choices(name)[0]]));
  const varied = Object.keys(properties).filter(
    (name) => values[name] || properties[name].type === "boolean",
  );
  const variants = varied.flatMap((name) => choices(name).map((value) => ({ ...base, [name]: value })));
  const undo = "restore" in properties ? [{ entry_id: id.slice(0, 8), restore: true }] : [];
  return [base, ...variants, ...undo];
}

/** Every route that the OpenAPI document lists, so that a new one is walked without being named here. */
async function walkRoutes(client, paths, id) {
  const answers = [];
  for (const [pattern, methods] of Object.entries(paths)) {
    if (OPEN_ROUTES.includes(pattern) || pattern === "/api/events") continue;
    const path = pattern.replace("{id}", id.slice(0, 8)).replace("{name}", "alpha");
    for (const [method, { requestBody, parameters }] of Object.entries(methods)) {
      const inQuery = parameters.filter((parameter) => parameter.in === "query");
      const schema = requestBody?.content["application/json"].schema ?? {
        properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema])),
        required: inQuery.filter(({ required }) => required).map(({ name }) => name),
      };
      for (const args of argumentsFor(schema, id)) {
        const query = new URLSearchParams({ team: "alpha", ...(!requestBody && args) });
        const sent = [
          method.toUpperCase(),
          `${path}?${query}`,
          requestBody && args,
          { "inkwell-team": "alpha" },
        ];
        answers.push({ route: `${method} ${pattern}`, ...(await client.request(...sent)) });
      }
    }
  }
  return answers;
}

async function walkMcp(client, id) {
  const answers = [];
  for (const options of [{}, { modern: true }, { sse: true }]) {
    const { client: mcp, attempt } = await client.mcp(options);
    for (const { name, inputSchema } of (await mcp.listTools()).tools)
      for (const args of argumentsFor(inputSchema, id))
        answers.push({ name, ...(await attempt(name, args)) });
    answers.push(await mcp.listResources());
    for (const uri of ["inkwell://brief", `kb://${id.slice(0, 8)}`])
      answers.push(await mcp.readResource({ uri }).catch((error) => error.message));
  }
  return answers;
}

test.each(["key", "token"])(
  "no %s, or a revoked, read-only or other team's one, gets too much",
  async (kind) => {
    const { server, alpha, beta, gone, reader, events, id, ids } = await twoTeams(kind);
    // The dashboard's own reads are not published, so they are described here.
    const unlisted = openApiRoute(PAGE_ROUTES, true).handle({ json: (document) => document });
    const paths = { ...unlisted.paths, ...(await alpha.ok("GET", "/api/openapi.json")).paths };
    const folder = join(server.data, "teams/alpha");
    const truth = () => [readFiles(join(folder, "entries")), readFiles(join(folder, "history"))];
    const before = truth();
    const expectNoLeak = (value) => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      expect(text).not.toMatch(SECRET);
      for (const secret of ids) expect(text).not.toContain(secret);
    };

    for (const outsider of [server.as(), gone]) {
      const answers = await walkRoutes(outsider, paths, id);
      for (const route of [
        "GET /api/events",
        "GET /sse",
        "GET /mcp",
        "POST /mcp",
        "POST /messages",
        "GET /admin",
      ])
        answers.push({ route, ...(await outsider.request(...route.split(" "))) });
      expect(answers.filter(({ status }) => status !== 401)).toEqual([]);
      expectNoLeak(answers);
    }

    // The OAuth routes are open to all, and a key or token in the header changes nothing there.
    for (const { method, path } of oauthRoutes({ settings: {} })) {
      const send = (client) => client.request(method.toUpperCase(), `${path}?team=alpha`);
      const [bare, asAlpha] = [await send(server.as()), await send(alpha)];
      expect([path, bare.status]).toEqual([path, path.startsWith("/oauth/") ? 400 : 200]);
      expect([asAlpha.status, asAlpha.text]).toEqual([bare.status, bare.text]);
      expect(bare.text).not.toContain("alpha");
    }

    const asAdmin = await walkRoutes(server.as(ADMIN_KEY), { "/api/list": paths["/api/list"] }, id);
    expect(asAdmin.filter(({ status }) => status !== 401)).toEqual([]);

    const asBeta = await walkRoutes(beta, paths, id);
    expect(asBeta.filter(({ route, status }) => route.includes("/admin") !== (status === 401))).toEqual([]);
    expect(asBeta.filter(({ status }) => status >= 500)).toEqual([]);
    expectNoLeak([asBeta, await walkMcp(beta, id)]);
    expect(asBeta.find(({ route }) => route === "get /metrics").text).not.toContain("alpha");
    await eventually(() => expect(events.events("change").length).toBeGreaterThan(0));
    expectNoLeak(events.text());

    // The same walk does find the secret where it may, and changes nothing.
    const asReader = await walkRoutes(reader, paths, id);
    const overMcp = await walkMcp(reader, id);
    for (const answers of [asReader, overMcp]) expect(JSON.stringify(answers)).toMatch(SECRET);
    const refused = new Set(
      overMcp.filter(({ value }) => value?.code === "forbidden").map(({ name }) => name),
    );
    expect([...refused].sort()).toEqual([
      "doctor",
      "edit",
      "forget",
      "history",
      "rebuild",
      "remember",
      "review",
    ]);
    expect(truth()).toEqual(before);

    await server.stop();
    expectNoLeak(server.log());
    const elsewhere = Object.entries(readFiles(server.data, "latin1")).filter(
      ([path]) => !path.includes("alpha"),
    );
    expect(elsewhere.filter(([, text]) => SECRET.test(text)).map(([path]) => path)).toEqual([]);
    expect(readFiles(folder)["queries.jsonl"]).toContain("zebra unanswered");
  },
);

test("an SSE session takes messages only from the key that opened it", async () => {
  const server = await openTeams();
  const [alpha, beta] = await Promise.all(["alpha", "beta"].map(server.addTeam));
  const stream = await alpha.follow("/sse");
  const endpoint = await eventually(() => stream.events("endpoint")[0].trim());
  const ping = (id) => ({ jsonrpc: "2.0", id, method: "ping" });
  expect((await beta.request("POST", endpoint, ping(1))).status).toBe(404);
  expect((await alpha.request("POST", endpoint, { not: "a message" })).status).toBe(400);
  expect((await alpha.request("POST", endpoint, ping(2))).status).toBe(202);
  await eventually(() => expect(stream.events("message").map((data) => JSON.parse(data).id)).toEqual([2]));
});
