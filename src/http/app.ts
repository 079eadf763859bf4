import { type Context, type Handler, Hono, type MiddlewareHandler } from "hono";
import { HTTP_STATUS, InkwellError, toFailure } from "../base/errors.ts";
import { isLoopback } from "../base/loopback.ts";
import { percentDecoded } from "../base/text.ts";
import { VERSION, VERSION_HEADER } from "../base/version.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { WORKTREE_HEADER } from "../operations/relay.ts";
import { adminRoutes } from "./api/admin.ts";
import { eventsRoute } from "./api/events.ts";
import { openApiRoute } from "./api/openapi.ts";
import { entryRoutes, operationRoutes } from "./api/operations.ts";
import { statusRoutes } from "./api/status.ts";
import { ownerRoutes } from "./auth/owner-routes.ts";
import { sessionRoutes } from "./auth/routes.ts";
import { limitBody } from "./body-limit.ts";
import { callerOf, refuseOldClient } from "./caller.ts";
import { mountPages } from "./dashboard/pages.ts";
import { isOwnersPage, type OpenPast } from "./dashboard/past.ts";
import { INSIGHT_ROUTES, PAGE_ROUTES } from "./dashboard/routes.ts";
import type { Env } from "./env.ts";
import { sseRoutes } from "./mcp/sse.ts";
import { streamableRoute } from "./mcp/streamable.ts";
import { resourceMetadataUrl } from "./oauth/addresses.ts";
import { connectionRoutes } from "./oauth/connection-routes.ts";
import { oauthRoutes } from "./oauth/routes.ts";
import { SCOPES } from "./oauth/scopes.ts";
import { sameOriginOnly } from "./origin.ts";
import type { Route } from "./route.ts";
import type { ServerState } from "./server-state.ts";

interface Listening extends Pick<Caller, "checkedAgainst"> {
  host: string;
  speaksMcp: boolean;
  /** The listener's own address, once it has a port. */
  url(): string;
  /** Set if the owner may see the past of a checkout here. */
  openPast?: OpenPast;
}

export function createApp(state: ServerState, listening: Listening): Hono<Env> {
  const { host, speaksMcp, url } = listening;
  const { keys, owner } = state;
  // Not with the automatic key: a client would send its tokens to whoever holds the port next.
  const offersOAuth = speaksMcp && keys.areSet;
  const issuer = () => state.settings.publicUrl ?? url();
  const { schema, registry } = state.stores;
  const described = [
    ...operationRoutes(schema),
    ...entryRoutes(schema),
    ...INSIGHT_ROUTES,
    eventsRoute(state),
    ...statusRoutes(state),
    ...sessionRoutes(state.auth),
    ...connectionRoutes(state),
    ...(registry ? adminRoutes(state, registry) : []),
  ];
  const routes = [
    ...described,
    ...PAGE_ROUTES,
    ...(owner ? ownerRoutes(owner, url) : []),
    openApiRoute(described, keys.areSet || owner !== undefined),
    ...(speaksMcp ? [streamableRoute(state), ...sseRoutes(state)] : []),
    ...(offersOAuth ? oauthRoutes(state, issuer) : []),
  ];

  const app = new Hono<Env>({ strict: false });
  app.use(metricsAndHeaders(state));
  app.use(sameOriginOnly(isLoopback(host) && !keys.areSet, state.settings.publicUrl));
  for (const route of routes) app.on(route.method, route.path, guarded(state, route, listening));
  mountPages(app, state);
  for (const [path, same] of Map.groupBy(routes, (route) => route.path))
    app.all(path, wrongMethod(state, same));
  app.notFound((c) =>
    refuse(c, new InkwellError("not_found", "There is no such route; /api/openapi.json lists them.")),
  );
  app.onError((error, c) => {
    if (toFailure(error).code === "io") state.logFailure(c, error);
    return refuse(c, error, offersOAuth ? issuer() : undefined);
  });
  return app;
}

/** Wraps every route: authenticates, limits the body's size, then opens the store. */
function guarded(
  state: ServerState,
  { key, handle }: Route,
  { checkedAgainst, openPast }: Listening,
): Handler<Env> {
  return async (c) => {
    refuseOldClient(c);
    if (key !== "none") c.set("access", await state.auth.identify(c));
    const access = c.get("access");
    if (key === "admin" && access.role !== "admin")
      throw new InkwellError("unauthorized", "Only the admin manages teams; send the admin key.");
    await limitBody(c);
    if (key) return handle(c);
    if (access.role === "admin")
      throw new InkwellError("unauthorized", "The admin key opens no team's entries; send the team's key.");
    c.set("caller", { ...callerOf(c), checkedAgainst });
    if (isOwnersPage(c, state.owner)) c.set("openPast", openPast);
    const folder =
      access.role === "open" ? percentDecoded(c.req.header(WORKTREE_HEADER) ?? "") : access.folder;
    c.set("service", state.serviceFor({ ...access, folder }));
    return state.stores.use(folder, async (store) => {
      c.set("store", store);
      return handle(c);
    });
  };
}

function wrongMethod(state: ServerState, routes: Route[]): Handler<Env> {
  const allow = routes.map(({ method }) => method.toUpperCase()).join(", ");
  return async (c) => {
    if (routes.every(({ key }) => key !== "none")) await state.auth.identify(c);
    const error = `This route does not take that method; use ${allow}.`;
    return c.json({ error, code: "invalid", detail: error }, 405, { allow });
  };
}

function refuse(c: Context<Env>, thrown: unknown, issuer?: string): Response {
  const failure = toFailure(thrown);
  if (failure.code === "unauthorized") c.header("www-authenticate", challengeOf(c, issuer));
  if (failure.retry_after) c.header("retry-after", String(failure.retry_after));
  const problem = thrown instanceof InkwellError ? thrown.problem : undefined;
  return c.json({ ...failure, detail: failure.error, problem }, HTTP_STATUS[failure.code]);
}

function challengeOf(c: Context<Env>, issuer?: string): string {
  const challenge = 'Bearer realm="inkwell"';
  if (!issuer) return challenge;
  const error = c.req.header("authorization") ? ', error="invalid_token"' : "";
  return `${challenge}${error}, resource_metadata="${resourceMetadataUrl(issuer, c.req.path)}", scope="${SCOPES.join(" ")}"`;
}

/** Sets default headers and records metrics. It logs only the route pattern: a URL may hold a title or a key. */
function metricsAndHeaders(state: ServerState): MiddlewareHandler<Env> {
  return async (c, next) => {
    const start = performance.now();
    await next();
    const { headers, status } = c.res;
    if (!headers.has("cache-control")) headers.set("cache-control", "no-store");
    headers.set("x-content-type-options", "nosniff");
    headers.set(VERSION_HEADER, VERSION);
    const labels = { team: c.get("access")?.team, route: c.req.routePath, status };
    state.requests.observe(labels, start);
    if (status === 401 || status === 403 || status === 429)
      state.logThrottled("warn", "A request was refused", { ...labels, peer: c.env.peer() });
  };
}
