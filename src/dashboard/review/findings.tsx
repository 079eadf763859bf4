import { api, type FindingGroup } from "../api.ts";
import { counted, number } from "../format.ts";
import { Action } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Message } from "../parts/message.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { FINDING_CHOICES, type Finding } from "./finding-choices.ts";
import { Choices, Item, ReviewList } from "./list.tsx";
import { MoreFollow } from "./more-follow.tsx";
import { REMEDIES } from "./remedies.ts";
import { Repairs } from "./repairs.tsx";
import { useSteadyList } from "./steady.tsx";

const OPEN_UP_TO = 8;

const keyOf = ({ kind, entry, detail }: Finding) => `${kind} ${entry?.id} ${detail}`;
const findingsOf = ({ kind, findings }: FindingGroup): Finding[] =>
  findings.map((finding) => ({ ...finding, kind }));

function Remedy({ finding: { kind, entry, lost_id } }: { finding: Finding }) {
  if (!entry) return null;
  switch (kind) {
    case "unreadable_file":
      return lost_id ? <Action does={entryPath(lost_id, "history")}>See what it held</Action> : null;
    case "stale":
    case "code_changed":
      return <Action does={entryPath(entry.id)}>See what changed</Action>;
    case "unsettled_pair":
      return <Action does="/review/pairs">Compare</Action>;
    case "cleanup_candidate":
    case "near_duplicate":
    case "duplicate_id":
      return <Choices />;
    case "broken_rule":
      return <Action does="/review/rules">See how the code breaks it</Action>;
    case "unhelpful":
      return <Action does="/review/unhelpful">See why</Action>;
    case "sync_conflict":
      return <Action does="/review/conflicts">Compare</Action>;
    default:
      return entry.is_source ? null : (
        <Action does={entryPath(entry.id, "edit")} shortcut="e">
          Correct
        </Action>
      );
  }
}

function Group({ group }: { group: FindingGroup }) {
  const { kind, total, findings } = group;
  return (
    <details class="card" open={total <= OPEN_UP_TO}>
      <summary data-row>
        <strong>{kind.replaceAll("_", " ")}</strong> <span class="pill">{number(total)}</span>{" "}
        <span class="dim small">{REMEDIES[kind]}</span>
      </summary>
      <ul>
        {findingsOf(group).map((finding) => (
          <Item key={keyOf(finding)} item={finding} name={finding.entry?.title ?? ""} look="finding">
            <div>
              {finding.entry && <EntryLink entry={finding.entry} isRow />}
              <p class="dim small">
                {finding.other ? (
                  <>
                    with <a href={entryPath(finding.other.id)}>{finding.other.title}</a>
                  </>
                ) : (
                  <Message text={finding.detail} />
                )}
              </p>
            </div>
            <Remedy finding={finding} />
          </Item>
        ))}
      </ul>
      <MoreFollow total={total} listed={findings.length} />
    </details>
  );
}

async function load() {
  const [groups, planned] = await Promise.all([api.findings(), api.repair()]);
  return [...(planned.total ? [{ ...planned, kind: "repairs" as const }] : []), ...groups];
}

export function Findings() {
  const { remote, items, updates } = useSteadyList({ load, itemsOf: (all) => all, idOf: ({ kind }) => kind });
  const total = items.reduce((sum, item) => sum + (item.kind === "repairs" ? 0 : item.total), 0);
  return (
    <Loaded remote={remote} waiting="Checking every entry…">
      {() =>
        items.length === 0 ? (
          <Empty title="The store is in good order">
            No broken links, duplicates, secrets or unreadable files were found.
          </Empty>
        ) : (
          <>
            <div class="actions">
              <p class="dim grows">{counted(total, "finding")}.</p>
            </div>
            {updates}
            <ReviewList
              items={items.flatMap((item) => (item.kind === "repairs" ? [] : findingsOf(item)))}
              answer={remote.data}
              idOf={(finding) => `${keyOf(finding)} ${finding.entry?.version}`}
              choices={FINDING_CHOICES}
              otherKeys={{ e: "Correct" }}
            >
              {items.map((item) =>
                item.kind === "repairs" ? (
                  <Repairs key={item.kind} total={item.total} repairs={item.repairs} />
                ) : (
                  <Group key={item.kind} group={item} />
                ),
              )}
            </ReviewList>
          </>
        )
      }
    </Loaded>
  );
}
