import { api, type Repair } from "../api.ts";
import { counted } from "../format.ts";
import { Action } from "../parts/actions.tsx";
import { EntryLink } from "../parts/labels.tsx";
import { MoreFollow } from "./more-follow.tsx";

const WORDING: Record<string, string> = {
  duplicate_id: "give this copy an id of its own",
  missing_id: "write its id into the file, since others refer to it",
  unfinished_supersede: "name its successor in the file",
  tag_type_collision: "remove the tag that repeats its type",
  link_to_superseded: "point its links to superseded entries at their successors",
};

async function make(repairs: Repair[]) {
  const { fixed = {}, warning } = await api.repair(repairs.map(({ name }) => name));
  const made = Object.values(fixed).reduce((sum, count) => sum + count, 0);
  const left = repairs.flatMap(({ kinds }) => kinds).length - made;
  return {
    text: made
      ? `Made ${counted(made, "repair")}; each entry's history can undo its own.`
      : "Nothing was done.",
    details: [
      left ? `Left ${counted(left, "repair")}: the entry has changed meanwhile, or cannot take it.` : [],
      warning ?? [],
    ].flat(),
  };
}

/** The button makes exactly the repairs that are listed under it. */
export function Repairs({ total, repairs }: { total: number; repairs: Repair[] }) {
  return (
    <section class="card" aria-label="Safe repairs">
      <header>
        <p>These repairs change no meaning.</p>
        <Action does={() => make(repairs)} look="primary">
          Make the safe repairs
        </Action>
      </header>
      <ul>
        {repairs.map((repair) => (
          <li class="finding" key={repair.name}>
            <div>
              <EntryLink entry={repair} isRow />
              <p class="dim small">
                {repair.path}: {repair.kinds.map((kind) => WORDING[kind] ?? kind).join("; ")}
              </p>
            </div>
          </li>
        ))}
      </ul>
      <MoreFollow total={total} listed={repairs.length} />
    </section>
  );
}
