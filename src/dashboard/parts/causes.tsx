import { verbFor } from "../../knowledge/doubts/wording.ts";
import type { Cause, CodeChange } from "../api.ts";
import { entryPath } from "../paths.ts";
import { DiffLines } from "./diff.tsx";
import { Message } from "./message.tsx";

const REASONS: Record<Cause["reason"], string> = {
  changed: "has changed since this was checked",
  superseded: "has been superseded",
  deprecated: "is deprecated",
  gone: "has been deleted",
  stale: "is stale itself",
  missing: "is missing from the checkout",
  conflict: "was changed elsewhere at the same time",
  code: "is gone from the code",
};

export function Causes({ causes = [], changes = [] }: { causes?: Cause[]; changes?: CodeChange[] }) {
  return (
    <>
      {causes.map((cause) =>
        cause.reason === "code" || cause.reason === "missing" ? (
          <InCode
            key={cause.reason + cause.id}
            finding={{ ...cause, ref: cause.title }}
            what={REASONS[cause.reason]}
          />
        ) : (
          <InEntry key={cause.id} cause={cause} />
        ),
      )}
      {changes.map((change) => (
        <InCode key={change.ref} finding={change} what="has changed" />
      ))}
    </>
  );
}

function InEntry({ cause }: { cause: Cause }) {
  return (
    <div class="cause">
      <p>
        <a href={entryPath(cause.superseded_by ?? cause.id)}>
          {cause.title === cause.id ? <Message text={cause.id} /> : cause.title}
        </a>{" "}
        {REASONS[cause.reason]}
        {"deprecated" in cause ? `: ${cause.deprecated}` : "."}
      </p>
      {cause.diff && <DiffLines lines={cause.diff.split("\n")} />}
    </div>
  );
}

function InCode({ finding: { ref, now, path, commit, diff }, what }: { finding: CodeChange; what: string }) {
  const facts = [path !== ref && path, commit].filter(Boolean);
  return (
    <div class="cause">
      <p>
        <code>{ref}</code>{" "}
        {now ? (
          <>
            {verbFor(ref, now)} <code>{now}</code>
          </>
        ) : (
          what
        )}
        . <span class="dim">{facts.join(" · ")}</span>
      </p>
      {diff && <DiffLines lines={diff.split("\n")} />}
    </div>
  );
}
