import type { ErrorCode } from "../base/errors.ts";
import { ignoring } from "../base/errors.ts";
import type { conflictsToReview } from "../http/dashboard/conflicts.ts";
import type * as queue from "../knowledge/doctor/index.ts";
import type {
  analyticsOf,
  completeTitle,
  deletedEntries,
  graphView,
  inspect,
  listingOf,
  overviewOf,
  recentChanges,
  resolveWritten,
} from "../knowledge/read/index.ts";
import type { Input, OperationName, Output } from "../operations/index.ts";
import { announceLogin, keepToTeam, teamHeaders } from "./own-team.ts";
import { type Query, withQuery } from "./paths.ts";
import { tokenHeaders } from "./shell/token.ts";

type Answer<F extends (...args: never[]) => unknown> = Awaited<ReturnType<F>>;

export type Overview = Answer<typeof overviewOf>;
export type Inspected = NonNullable<Answer<typeof inspect>>;
export type Listing = Answer<typeof listingOf>;
export type LinkTarget = Answer<typeof resolveWritten>[number];
export type GraphData = Answer<typeof graphView>;
export type Analytics = Answer<typeof analyticsOf>;
export type Change = Answer<typeof recentChanges>["changes"][number];
export type Deletion = Answer<typeof deletedEntries>["entries"][number];
export type Cause = Answer<typeof queue.staleEntries>["entries"][number]["because"][number];
export type CodeChange = Answer<typeof queue.staleEntries>["entries"][number]["code_changes"][number];
export type Conflict = Answer<typeof conflictsToReview>["conflicts"][number];
export type FindingGroup = Answer<typeof queue.findingsByKind>[number];

export interface Session {
  role: "open" | "member" | "admin";
  team?: string;
  read_only: boolean;
}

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

  constructor(failure: { error: string; code: ApiError["code"]; candidates?: ApiError["candidates"] }) {
    super(failure.error);
    this.code = failure.code;
    this.candidates = failure.candidates ?? [];
  }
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
  if (response.status === 401 && path !== "/auth/token" && !location.pathname.startsWith("/login"))
    location.assign(withQuery("/login", { next: location.pathname + location.search }));
  const value = await response.json().catch(ignoring([SyntaxError, TypeError]));
  if (response.ok) return value;
  if (value?.is_other_team && path !== "/api/session") announceLogin();
  const error = `The server answered ${response.status}; try again, and check its log if this persists.`;
  // The remedy for a wrong key suits a person too.
  const problem = value?.problem && value.code !== "unauthorized" ? `${value.problem}.` : value?.error;
  throw new ApiError({ code: "io", ...value, error: WORDING[value?.reason] ?? problem ?? error });
}

const read = <T>(name: string, query: Query = {}) => request<T>(withQuery(`/api/dashboard/${name}`, query));
const call = <Name extends OperationName>(name: Name, args: Input<Name>) =>
  request<Output<Name>>(`/api/${name}`, args);
/** The result type of `history` depends on its arguments. */
const history = <T extends Output<"history">>(args: Input<"history">) => request<T>("/api/history", args);

export const api = {
  session: () => request<Session>("/api/session").then(keepToTeam),
  overview: () => read<Overview>("overview"),
  entry: (id: string) => read<Inspected | null>("entry", { id }),
  /** The filters come from the URL as text, and the server validates them. */
  listing: (query: Query) => read<Listing>("search", query),
  titles: (text: string) => read<Answer<typeof completeTitle>>("titles", { text }),
  links: (written: string[], from?: string) =>
    request<LinkTarget[]>("/api/dashboard/links", { written, from }),
  graph: (query: Query) => read<GraphData>("graph", query),
  changes: (reviewed: object) => request<Answer<typeof recentChanges>>("/api/dashboard/changes", reviewed),
  stale: () => read<Answer<typeof queue.staleEntries>>("stale"),
  pairs: () => read<Answer<typeof queue.unsettledPairs>>("pairs"),
  conflicts: () => read<Answer<typeof conflictsToReview>>("conflicts"),
  deleted: (query: Query) => read<Answer<typeof deletedEntries>>("deleted", query),
  deletion: (id: string) => read<Deletion | null>("deletion", { id }),
  findings: () => read<FindingGroup[]>("findings"),
  analytics: (query: Query) => request<Analytics>(withQuery("/api/analytics", query)),
  versions: (entry_id: string) => history<Versions>({ entry_id, limit: 5000 }),
  version: (entry_id: string, version: string) => history<VersionText>({ entry_id, version }),
  /** For a deleted entry, `entry.version` is the version to restore. */
  restore: (entry: Seen, version?: string) =>
    history<Extract<Output<"history">, { size: number }>>({ ...expecting(entry), version, restore: true }),
  remember: (args: Input<"remember">) => call("remember", args),
  settlePair: (entry: Seen, verdict: "replace" | "distinct", other_id: string) =>
    call("review", { ...expecting(entry), verdict, other_id }),
  review: (entry: Seen, verdict: "confirm" | "deprecate", reason?: string) =>
    call("review", { ...expecting(entry), verdict, reason }),
  forget: (entry: Seen) => call("forget", expecting(entry)),
  resolve: (original: Seen, copyId: string) => call("resolve", { ...expecting(original), entry_id: copyId }),
  repair: () => call("doctor", { fix: true }),
};
