import { type ErrorCode, ignoring } from "../base/errors.ts";
import type { Session } from "../http/auth/routes.ts";
import type { Answers } from "../http/dashboard/routes.ts";
import type { analyticsOf } from "../knowledge/read/index.ts";
import type { Input, OperationName, Output } from "../operations/index.ts";
import { announceLogin, keepToTeam, teamHeaders } from "./own-team.ts";
import { type Query, withQuery } from "./paths.ts";
import { tokenHeaders } from "./shell/token.ts";

export type { Session };
export type Overview = Answers["overview"];
export type Inspected = NonNullable<Answers["entry"]>;
export type Listing = Answers["search"];
export type LinkTarget = Answers["links"][number];
export type GraphData = Answers["graph"];
export type Analytics = Awaited<ReturnType<typeof analyticsOf>>;
export type Change = Answers["changes"]["changes"][number];
export type Deletion = Answers["deleted"]["entries"][number];
export type Cause = Answers["stale"]["entries"][number]["because"][number];
export type CodeChange = Answers["stale"]["entries"][number]["code_changes"][number];
export type Conflict = Answers["conflicts"]["conflicts"][number];
export type Repair = Output<"repair">["repairs"][number];
export type FindingGroup = Answers["findings"][number];

/** An entry as it was last seen. A write that names one is refused if the entry has changed since. */
export interface Seen {
  id: string;
  version: string;
}

const expecting = ({ id, version }: Seen) => ({ entry_id: id, expected_version: version });

type Versions = Extract<Output<"history">, { versions: unknown }>;
export type VersionRow = Versions["versions"][number];
export type VersionText = Extract<Output<"history">, { content: string }>;

/** By the `reason` of a failure. The server's own words are for agents. */
const WORDING: Record<string, string> = {
  entry_changed: "Nothing was done: someone has changed the entry in the meantime. Look at it again first.",
  entry_forgotten: "Nothing was done: someone has deleted the entry in the meantime.",
  no_such_entry: "There is no such entry; it may have been deleted.",
};

export class ApiError extends Error {
  readonly code: ErrorCode | "offline";
  readonly candidates: { id: string; title: string; path?: string }[];
  readonly isOtherTeam: boolean;

  constructor(failure: {
    error: string;
    code: ApiError["code"];
    candidates?: ApiError["candidates"];
    is_other_team?: boolean;
  }) {
    super(failure.error);
    this.code = failure.code;
    this.candidates = failure.candidates ?? [];
    this.isOtherTeam = Boolean(failure.is_other_team);
  }
}

let stays = false;

/** For a page that shows what it cannot get again. */
export function stayWhenLoggedOut(isWanted: boolean): void {
  stays = isWanted;
}

/** A GET, or with `body` a POST. An expired session redirects to the login page. */
export async function request<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: {
      "inkwell-client": "dashboard",
      ...teamHeaders(),
      ...tokenHeaders(),
      ...(body && { "content-type": "application/json" }),
    },
    body: body && JSON.stringify(body),
  }).catch(ignoring(TypeError));
  if (!response) {
    const error = "The server does not answer; check that Inkwell is still running, then try again.";
    throw new ApiError({ error, code: "offline" });
  }
  const value = await response.json().catch(ignoring([SyntaxError, TypeError]));
  if (response.ok) return value;
  if (response.status === 401 && !stays && path !== "/auth/token" && !location.pathname.startsWith("/login"))
    location.assign(withQuery("/login", { next: location.pathname + location.search, why: value?.reason }));
  if (value?.is_other_team && path !== "/api/session") announceLogin();
  const error = `The server answered ${response.status}; try again, and check its log if this persists.`;
  // `problem` leaves out the advice for agents. For a wrong key that advice helps a person too, so it stays.
  const problem = value?.problem && value.code !== "unauthorized" ? `${value.problem}.` : value?.error;
  throw new ApiError({ code: "io", ...value, error: WORDING[value?.reason] ?? problem ?? error });
}

const read = <Name extends keyof Answers>(name: Name, query: Query = {}, body?: object) =>
  request<Answers[Name]>(withQuery(`/api/dashboard/${name}`, query), body);
const call = <Name extends OperationName>(name: Name, args: Input<Name>) =>
  request<Output<Name>>(`/api/${name}`, args);
/** The result type of `history` depends on its arguments. */
const history = <T extends Output<"history">>(args: Input<"history">) => request<T>("/api/history", args);

const review = (args: Input<"review">) =>
  call("review", args) as Promise<Extract<Output<"review">, { id: string }>>;

export const api = {
  session: () => request<Session>("/api/session").then(keepToTeam),
  overview: () => read("overview"),
  modelAdvice: () => read("model"),
  entry: (id: string) => read("entry", { id }),
  /** The filters come from the URL as text, and the server validates them. */
  listing: (query: Query) => read("search", query),
  titles: (text: string) => read("titles", { text }),
  links: (written: string[], from?: string) => read("links", {}, { written, from }),
  graph: (query: Query) => read("graph", query),
  past: () => read("past"),
  searchPast: (query: Query) => read("past/search", query),
  pastItem: (ref: string) => read("past/item", { ref }),
  trust: (project?: string) => read("trust", { project }),
  waiting: () => read("waiting"),
  changes: () => read("changes"),
  learned: () => read("learned"),
  rules: () => read("rules"),
  unhelpful: () => read("unhelpful"),
  keep: (what: { marks?: string[]; until?: string }) => read("keep", {}, what),
  undoKeep: (batch: string) => read("keep/undo", {}, { batch }),
  stale: () => read("stale"),
  pairs: () => read("pairs"),
  conflicts: () => read("conflicts"),
  deleted: (query: Query) => read("deleted", query),
  deletion: (id: string) => read("deletion", { id }),
  findings: () => read("findings"),
  analytics: (query: Query) => request<Analytics>(withQuery("/api/analytics", query)),
  versions: (entry_id: string) => history<Versions>({ entry_id, limit: 5000 }),
  version: (entry_id: string, version: string) => history<VersionText>({ entry_id, version }),
  /** For a deleted entry, `entry.version` is the version to restore. */
  restore: (entry: Seen, version?: string) =>
    history<Extract<Output<"history">, { size: number }>>({ ...expecting(entry), version, restore: true }),
  remember: (args: Input<"remember">) => call("remember", args),
  settlePair: (entry: Seen, verdict: "replace" | "distinct", other_id: string) =>
    review({ ...expecting(entry), verdict, other_id }),
  review: (entry: Seen, verdict: "confirm" | "deprecate", reason?: string) =>
    review({ ...expecting(entry), verdict, reason }),
  pin: (entry: Seen, pins: boolean) => call(pins ? "pin" : "unpin", expecting(entry)),
  share: (entry: Seen) => call("share", expecting(entry)),
  unshare: (entry: Seen) => call("remember", { ...expecting(entry), private: true }),
  forget: (entry: Seen) => call("forget", expecting(entry)),
  resolve: (original: Seen, copyId: string) => call("resolve", { ...expecting(original), entry_id: copyId }),
  repair: (make?: string[]) => call("repair", { make }),
};
