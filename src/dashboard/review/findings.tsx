import { api, type FindingGroup } from "../api.ts";
import { counted, number } from "../format.ts";
import { Action, forget, review, settlePair } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { Message } from "../parts/message.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { MoreFollow } from "./more-follow.tsx";
import { REMEDIES } from "./remedies.ts";
import { Repairs } from "./repairs.tsx";
import { useSteadyList } from "./steady.tsx";

type Finding = FindingGroup["findings"][number];

const OPEN_UP_TO = 8;

function Remedy({
  kind,
  finding: { entry, other, lost_id },
}: {
  kind: FindingGroup["kind"];
  finding: Finding;
}) {
  if (!entry) return null;
  const remove = (
    <Action does={() => forget(entry)} look="danger">
      Delete
    </Action>
  );
  const deprecate = <Action does={() => review(entry, "deprecate")}>Deprecate</Action>;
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
      return (
        <>
          {other && <Action does={() => settlePair(entry, "distinct", other)}>Both hold</Action>}
          {deprecate}
          {remove}
        </>
      );
    case "duplicate_id":
      return remove;
    case "sync_conflict":
      return <Action does="/review/conflicts">Compare</Action>;
    default:
      return entry.is_source ? null : <Action does={entryPath(entry.id, "edit")}>Correct</Action>;
  }
}

function Group({ group: { kind, total, findings } }: { group: FindingGroup }) {
  return (
    <details class="card" open={total <= OPEN_UP_TO}>
      <summary>
        <strong>{kind.replaceAll("_", " ")}</strong> <span class="pill">{number(total)}</span>{" "}
        <span class="dim small">{REMEDIES[kind]}</span>
      </summary>
      <ul>
        {findings.map((finding) => (
          <li class="finding" key={`${finding.entry?.id} ${finding.detail}`}>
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
            <Remedy kind={kind} finding={finding} />
          </li>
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
            {items.map((item) =>
              item.kind === "repairs" ? (
                <Repairs key={item.kind} total={item.total} repairs={item.repairs} />
              ) : (
                <Group key={item.kind} group={item} />
              ),
            )}
          </>
        )
      }
    </Loaded>
  );
}
