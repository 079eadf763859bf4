import { api, type Seen } from "../api.ts";
import { counted, entries, number } from "../format.ts";
import { forget, quoted, review, settlePair } from "../parts/actions.tsx";
import type { Notice } from "../shell/notices.tsx";

/** Something that can be done to an item of a review list, or to many. */
export interface Choice<T> {
  label: string;
  labelFor?(item: T): string;
  key: string;
  look?: "danger";
  suits?(item: T): boolean;
  needsReason?(item: T): boolean;
  run(items: T[], reason?: string): Promise<Notice>;
}

const SHOWN_DETAILS = 3;

/** Runs the jobs in turn. One that fails does not stop the others. */
async function inTurn<T>(jobs: (() => Promise<T>)[]) {
  const [results, errors]: [T[], string[]] = [[], []];
  for (const job of jobs)
    await job().then(
      (result) => results.push(result),
      (error: Error) => errors.push(error.message),
    );
  return { results, errors };
}

/** Makes a choice's `run` from the write for one item. `done` starts the notice for many: "Shared". */
export function oneByOne<T>(
  done: string,
  write: (item: T, reason?: string) => Promise<Notice>,
): Choice<T>["run"] {
  return async (items, reason) => {
    if (items.length === 1) return write(items[0] as T, reason);
    const { results, errors } = await inTurn(items.map((item) => () => write(item, reason)));
    const undos = results.flatMap(({ undo }) => undo ?? []).reverse();
    const undo = async () => {
      const [first, ...more] = (await inTurn(undos)).errors;
      if (first)
        throw new Error(
          `${number(more.length + 1)} of ${number(undos.length)} could not be undone. ${first}`,
        );
    };
    const details = [...new Set([...errors, ...results.flatMap((notice) => notice.details ?? [])])];
    const hidden = details.length - SHOWN_DETAILS;
    return {
      text: errors.length
        ? `${done} ${number(results.length)} of ${number(items.length)}; the rest stay as they were.`
        : `${done} ${number(items.length)}.`,
      details: [
        ...details.slice(0, SHOWN_DETAILS),
        ...(hidden > 0 ? [`And ${counted(hidden, "more remark")}.`] : []),
      ],
      isError: errors.length > 0,
      undo: undos.length ? undo : undefined,
    };
  };
}

export async function keep(what: Parameters<typeof api.keep>[0], name: string): Promise<Notice> {
  const { batch } = await api.keep(what);
  return { text: `Kept ${name}.`, undo: () => api.undoKeep(batch) };
}

export const KEEP: Choice<{ title: string; mark: string }> = {
  label: "Keep",
  key: "y",
  run: (items) =>
    keep(
      { marks: items.map(({ mark }) => mark) },
      items[0] && !items[1] ? quoted(items[0]) : entries(items.length),
    ),
};

/** An entry may be in several of the pairs, and each that is settled gives it a new version. */
export function bothHold(
  pairs: [Seen & { title: string }, { id: string; title: string }][],
): Promise<Notice> {
  const versions = new Map<string, string | undefined>();
  const run = oneByOne<(typeof pairs)[number]>("Settled", async ([entry, other]) => {
    const notice = await settlePair(
      { ...entry, version: versions.get(entry.id) ?? entry.version },
      "distinct",
      other,
    );
    versions.set(entry.id, notice.version);
    return notice;
  });
  return run(pairs);
}

type Reviewed = Seen & { title: string; is_source: boolean };

export const DEPRECATE: Choice<Reviewed> = {
  label: "Deprecate",
  key: "d",
  look: "danger",
  suits: ({ is_source }) => !is_source,
  run: oneByOne("Deprecated", (entry) => review(entry, "deprecate")),
};

export const DISCARD: Choice<Reviewed> = {
  label: "Discard",
  key: "d",
  look: "danger",
  run: oneByOne("Deleted", forget),
};

export const versionOf = ({ id, version }: Seen) => `${id} ${version}`;
