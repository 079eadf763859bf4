import { later } from "../../base/async.ts";
import { toFailure } from "../../base/errors.ts";
import type { EntryChange } from "../../knowledge/files/index.ts";
import type { Knowledge } from "../../knowledge/knowledge.ts";
import type { Caller } from "../../knowledge/projects/index.ts";
import type { Route } from "../route.ts";
import type { ServerState } from "../server-state.ts";
import type { EventStream } from "../streams.ts";

const LOOK_EVERY_MS = 1000;
/** Pause this many times a slow look's duration, since without a watcher each one scans the folder. */
const PAUSE_FACTOR = 10;
const LONGEST_PAUSE_MS = 15_000;

export function eventsRoute(state: ServerState): Route {
  return {
    method: "get",
    path: "/api/events",
    summary: "Follow the changes to entries, whoever makes them",
    description:
      "Server-sent events: ready once, then change with {action, id, title, type, version}, and status with {problem} while a folder cannot be followed.",
    produces: "text/event-stream",
    async handle(c) {
      // Load the folder first, or the initial scan would be sent as changes.
      await c.var.store.knowledge.refresh();
      const stream = state.openStream(c);
      void state.stores.use(c.var.access.folder, async ({ knowledge }) => {
        const stop = knowledge.onChange((change) => {
          for (const event of eventsOf(change)) stream.send("change", JSON.stringify(event));
        });
        await Promise.race([keepLooking(knowledge, stream, c.var.caller), stream.closed]);
        stop();
      });
      return stream.response;
    },
  };
}

/**
 * Looks for changes until the stream closes. The watcher alone would miss a folder that is made or replaced
 * later, and a drive that sends no events.
 */
async function keepLooking(knowledge: Knowledge, stream: EventStream, caller: Caller): Promise<void> {
  let code: string | undefined;
  // Only a person's own dashboard has a checkout.
  const lookAtCode = async () => {
    const stamp = caller.checkedAgainst?.checkout && (await knowledge.doubts.stampOfCode(caller));
    if (stamp !== code) stream.send("code", "{}");
    code = stamp;
  };
  let problem = absenceIn(knowledge);
  stream.send("ready", JSON.stringify({ problem }));
  for (let pause = LOOK_EVERY_MS; ; ) {
    await new Promise<void>((resolve) => later(pause, resolve));
    if (!stream.isOpen) return;
    const start = performance.now();
    const found = await knowledge
      .refresh()
      .then(lookAtCode)
      .then(
        () => absenceIn(knowledge),
        (error) => toFailure(error).error,
      );
    if (found !== problem) stream.send("status", JSON.stringify({ problem: found }));
    problem = found;
    pause = Math.min(Math.max(LOOK_EVERY_MS, PAUSE_FACTOR * (performance.now() - start)), LONGEST_PAUSE_MS);
  }
}

const absenceIn = (knowledge: Knowledge) => knowledge.absences()[0]?.message;

/** A file whose id was changed by hand yields a deletion and a creation. */
function eventsOf({ before, after }: EntryChange) {
  if (before?.version === after?.version) return [];
  const actions = before?.id === after?.id ? { updated: after } : { deleted: before, created: after };
  return Object.entries(actions).flatMap(([action, entry]) =>
    entry ? { action, id: entry.id, title: entry.title, type: entry.type, version: entry.version } : [],
  );
}
