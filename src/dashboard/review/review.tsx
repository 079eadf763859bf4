import { useTitle } from "../shell/context.ts";
import { Changes } from "./changes.tsx";
import { Conflicts } from "./conflicts.tsx";
import { Deleted } from "./deleted.tsx";
import { Findings } from "./findings.tsx";
import { Learned } from "./learned.tsx";
import { Pairs } from "./pairs.tsx";
import { BrokenRules, Stale } from "./stale.tsx";
import { LISTS } from "./tabs.ts";
import { Unhelpful } from "./unhelpful.tsx";

const VIEWS = {
  changes: Changes,
  learned: Learned,
  stale: Stale,
  rules: BrokenRules,
  pairs: Pairs,
  unhelpful: Unhelpful,
  conflicts: Conflicts,
  doctor: Findings,
  deleted: Deleted,
};

export function Review({ tab = "" }: { tab?: string }) {
  const current = Object.hasOwn(LISTS, tab) ? (tab as keyof typeof LISTS) : "changes";
  const View = VIEWS[current];
  useTitle(LISTS[current]);
  return (
    <div class="page">
      <h1 class="unseen">Review</h1>
      <nav class="tabs" aria-label="Review">
        {Object.entries(LISTS).map(([path, name]) => (
          <a key={path} href={`/review/${path}`} aria-current={path === current ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <View />
    </div>
  );
}
