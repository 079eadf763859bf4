import { api } from "../api.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { settlePair } from "../parts/actions.tsx";
import { EntryLink, When } from "../parts/labels.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useRemote } from "../shell/remote.ts";
import { bothHold, type Choice, oneByOne, versionOf } from "./choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { useSteadyOrder } from "./steady.tsx";

type Answer = Awaited<ReturnType<typeof api.pairs>>;
type Pair = Answer["pairs"][number];

const CHOICES: Choice<Pair>[] = [
  {
    label: "The newer replaces it",
    key: "r",
    run: oneByOne("Settled", ({ older, newer }) => settlePair(older, "replace", newer)),
  },
  { label: "Both hold", key: "b", run: (pairs) => bothHold(pairs.map(({ older, newer }) => [older, newer])) },
  {
    label: "Only the older holds",
    key: "o",
    suits: ({ newer }) => !newer.is_source,
    run: oneByOne("Settled", ({ older, newer }) => settlePair(newer, "replace", older)),
  },
];

const keyOf = ({ older, newer }: Pair) => older.id + newer.id;

function Cards({ total, ...answer }: Answer) {
  const pairs = useSteadyOrder(answer.pairs, keyOf);
  if (total === 0)
    return (
      <Empty title="No unsettled pairs">
        Two entries appear here when they speak of the same thing, and the newer may correct the older.
      </Empty>
    );
  return (
    <ReviewList
      items={pairs}
      answer={answer.pairs}
      idOf={({ older, newer }) => versionOf(older) + versionOf(newer)}
      choices={CHOICES}
    >
      <ul>
        {pairs.map((pair) => (
          <Item key={keyOf(pair)} item={pair} name={pair.older.title}>
            <header>
              <p class="dim">Does the newer entry correct the older?</p>
              <Choices />
            </header>
            <div class="sides">
              {[pair.older, pair.newer].map((entry, i) => (
                <div key={entry.id}>
                  <EntryLink entry={entry} isRow={i === 0 || undefined} />
                  <p class="dim small">
                    {i === 0 ? "Older" : "Newer"}, <When date={entry.date} />
                  </p>
                  <Markdown text={entry.content} from={entry.id} title={entry.title} />
                </div>
              ))}
            </div>
          </Item>
        ))}
      </ul>
      <MoreFollow total={total} listed={pairs.length} />
    </ReviewList>
  );
}

export function Pairs() {
  return (
    <Loaded remote={useRemote(api.pairs)} waiting="Comparing the entries…">
      {(answer) => <Cards {...answer} />}
    </Loaded>
  );
}
