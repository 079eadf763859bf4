import type { FindingGroup } from "../api.ts";
import { counted } from "../format.ts";
import { bothHold, type Choice, DEPRECATE, DISCARD } from "./choices.ts";

export type Finding = FindingGroup["findings"][number] & Pick<FindingGroup, "kind">;

const isSpare = ({ kind, entry }: Finding) =>
  Boolean(entry) && (kind === "cleanup_candidate" || kind === "near_duplicate");

/** Each of two duplicates has a finding, and retiring both would lose the fact. So the one that a finding names stays. */
function retiring({ run }: typeof DISCARD): Choice<Finding>["run"] {
  return async (findings) => {
    const [going, staying] = [new Map<string, NonNullable<Finding["entry"]>>(), new Set<string>()];
    for (const { entry, other } of findings.toSorted((a, b) => Number(!a.other) - Number(!b.other))) {
      if (!entry || going.has(entry.id)) continue;
      if (staying.has(entry.id) || (other && going.has(other.id))) staying.add(entry.id);
      else {
        going.set(entry.id, entry);
        if (other) staying.add(other.id);
      }
    }
    const notice = await run([...going.values()]);
    const left = new Set(findings.map(({ entry }) => entry?.id)).intersection(staying).size;
    const remark = left
      ? [`Left ${counted(left, "entry", "entries")}, so that one of each two duplicates stays.`]
      : [];
    return { ...notice, details: [...remark, ...(notice.details ?? [])] };
  };
}

export const FINDING_CHOICES: Choice<Finding>[] = [
  {
    label: "Both hold",
    key: "b",
    suits: (finding) => isSpare(finding) && Boolean(finding.other),
    run: (findings) =>
      bothHold(findings.flatMap(({ entry, other }) => (entry && other ? [[entry, other]] : []))),
  },
  { label: "Deprecate", key: "d", suits: isSpare, run: retiring(DEPRECATE) },
  {
    label: "Delete",
    key: "D",
    look: "danger",
    suits: (finding) => isSpare(finding) || (finding.kind === "duplicate_id" && Boolean(finding.entry)),
    run: retiring(DISCARD),
  },
];
