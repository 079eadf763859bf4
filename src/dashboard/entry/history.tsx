import { useLocation } from "preact-iso/router";
import { ignoring } from "../../base/errors.ts";
import { api, type VersionRow, type VersionText } from "../api.ts";
import { moment, number } from "../format.ts";
import { Action } from "../parts/actions.tsx";
import { undoRestore } from "../parts/deleted-card.tsx";
import { Diff } from "../parts/diff.tsx";
import { When } from "../parts/labels.tsx";
import { Loaded } from "../parts/states.tsx";
import { entryPath } from "../paths.ts";
import { useApp, useQuery, useTitle } from "../shell/context.ts";
import { useRemote } from "../shell/remote.ts";

const actionOf = ({ action }: VersionRow) => (action === "external" ? "written outside Inkwell" : action);

/** `id` may be a title or the start of an id, so everything else goes by the id in the rows. */
export function History({ id }: { id: string }) {
  const { query, href } = useQuery();
  const remote = useRemote(() => Promise.all([api.versions(id), api.entry(id), api.deletion(id)]), id);
  const title = remote.data?.[0].versions[0]?.title;
  useTitle(title && `History of ${title}`);
  // A restore repeats a version under a new date, so a row is identified by both.
  const nameOf = ({ version, date }: VersionRow) => `${version}.${Date.parse(date)}`;
  return (
    <Loaded remote={remote}>
      {([{ versions, total }, entry, gone]) => {
        const at = Math.max(
          0,
          versions.findIndex((row) => nameOf(row) === query.version),
        );
        const [newest, row] = [versions[0], versions[at]];
        return (
          <div class="page">
            <h1>
              History of <a href={entryPath(newest?.id ?? id)}>{title}</a>
            </h1>
            {gone?.overwritten_by && gone.overwritten_by.id === newest?.id && (
              <div class="banner warn">
                <p>
                  This file was overwritten outside Inkwell. What it held before is in the{" "}
                  <a href={entryPath(gone.id, "history")}>history of {gone.title}</a>.
                </p>
              </div>
            )}
            <div class="history">
              <ol aria-label="Versions">
                {versions.map((version, i) => (
                  <li key={nameOf(version)}>
                    <a
                      class="option"
                      href={href({ version: nameOf(version) })}
                      aria-current={i === at}
                      data-row
                    >
                      <span class="name">
                        {actionOf(version)}
                        {version.source && ` by ${version.source}`}
                      </span>
                      <span class="count">
                        <When date={version.date} />
                      </span>
                    </a>
                  </li>
                ))}
                {total && (
                  <li class="dim small">
                    The newest {number(versions.length)} of {number(total)}.
                  </li>
                )}
              </ol>
              {row && (
                <VersionDiff
                  key={nameOf(row)}
                  row={row}
                  earlier={row.previous ?? versions[at + 1]?.version}
                  current={entry?.id === row.id ? entry.version : undefined}
                />
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

/** The diff of one change. `current` is undefined while the entry is deleted. */
function VersionDiff({ row, earlier, current }: { row: VersionRow; earlier?: string; current?: string }) {
  const { id } = row;
  const { route } = useLocation();
  const { projects } = useApp().overview;
  const isDeletion = row.action === "deleted";
  const remote = useRemote(() =>
    Promise.all([
      api.version(id, row.version),
      // History may lack the earlier version, if an outside editor overwrote the file twice.
      earlier && !isDeletion ? api.version(id, earlier).catch(ignoring("not_found")) : undefined,
    ]),
  );
  const asText = (version?: VersionText) => {
    if (!version) return "";
    const { title, type, tags, part_of, resource, deprecated, cues, content } = version;
    const project = part_of.map((hub) => projects.find((known) => known.id === hub)?.title ?? hub).join(", ");
    const fields = Object.entries({
      title,
      type,
      tags: tags.join(", "),
      project,
      resource,
      deprecated,
      cues: cues?.join(" · "),
    });
    return [...fields.flatMap(([name, value]) => (value ? `${name}: ${value}` : [])), "", content].join("\n");
  };
  const restore = async () => {
    const gone = current ? undefined : await api.deletion(id);
    const restored = await api.restore({ id, version: current ?? row.version }, row.version);
    route(entryPath(restored.id));
    // Restoring a superseded entry adds a new one to its chain.
    const undo = () =>
      current && restored.id === id ? api.restore(restored, current) : undoRestore(restored, gone);
    return restored.action === "unchanged"
      ? { text: "It has that text already." }
      : { text: `Restored the version of ${moment(row.date)}.`, undo };
  };
  return (
    <section class="card" aria-label="Change">
      <header>
        <p>
          <code>{row.version}</code> <span class="dim">{moment(row.date)}</span>
          {row.reason && ` · ${row.reason}`}
        </p>
        {row.version === current ? (
          <span class="pill">current</span>
        ) : (
          <Action does={restore}>Restore this version</Action>
        )}
      </header>
      <Loaded remote={remote}>
        {([version, before]) =>
          isDeletion ? (
            <Diff before={asText(version)} after="" />
          ) : (
            <Diff before={asText(before)} after={asText(version)} />
          )
        }
      </Loaded>
    </section>
  );
}
