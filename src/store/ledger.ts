export type SearchFilters = Record<string, string | string[] | boolean>;

export interface UsageEvent {
  at: number;
  /** A `review` is a person's correction or confirmation in the dashboard. All else is the agents' doing. */
  kind: "search" | "recall" | "write" | "delivery" | "unhelpful" | "review";
  /** The entry recalled or written; what a hook or the brief delivered; for a search, its hits in order. */
  ids: string[];
  /** For a search, those of its hits that scored far behind the best. */
  laggards?: string[];
  /** For `unhelpful`, the reason. */
  query?: string;
  match?: string;
  /** For a search. Projects are named by their ids. */
  filters?: SearchFilters;
  /** For a delivery. Those of earlier releases do not say. */
  by?: "brief" | "hook";
  /** For a delivery: it held a command or an edit back. */
  refused?: boolean;
  /** For a recall, the entry's place (from 1) in the search that led to it. */
  rank?: number;
}

export interface RecallCount {
  count: number;
  last: number;
}

export interface FeedPage {
  /** Opaque; pass it to the next `changesSince`. */
  cursor: string;
  /** None if the feed cannot tell what changed: scan the folder. */
  keys?: string[];
  /** The last key announced. Its writer may have crashed before or after changing the file. */
  last?: string;
}

/** What a store's processes share besides files: the write lock, change feed and usage records. No entry data. */
export interface Ledger {
  /** Runs `job` while no other process or call holds the store's lock. */
  withLock<T>(job: () => Promise<T>): Promise<T>;
  /** Within `withLock`: whether the lock was lost meanwhile, as when `state/` is deleted. */
  hasLostLock(): boolean;
  /** Takes a named lock if it is free, and returns its release function. It is freed if its holder dies. */
  tryLease(name: string): Promise<(() => Promise<void>) | undefined>;

  announce(key: string): Promise<void>;
  changesSince(cursor: string | undefined): Promise<FeedPage>;

  recordUsage(events: UsageEvent[]): Promise<void>;
  /** Oldest first. */
  usageSince(time: number): Promise<UsageEvent[]>;
  /** For these entries, or for all. */
  recallCounts(ids?: string[]): Promise<Map<string, RecallCount>>;

  /**
   * Erases an entry's usage records and the queries that `isRevealing` accepts. Also resets the feed, so that
   * every reader rescans the folder.
   */
  erase(id: string, isRevealing?: (query: string) => boolean): Promise<void>;
  close(): Promise<void>;
}
