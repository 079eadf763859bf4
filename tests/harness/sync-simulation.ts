import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseFile } from "../../src/entry/parse.ts";
import { git } from "./git.ts";
import { seededRandom } from "./random.ts";
import { Peer } from "./sync-peer.ts";

const CONFLICT = "[Sync Conflict]";

/** What the servers acknowledged. Every line of text is a word that occurs nowhere else. */
class Acknowledged {
  /** By word, the entry that it was written to. */
  readonly written = new Map<string, string>();
  /** By entry and word, who replaced it. */
  readonly replaced = new Map<string, Set<string>>();
  readonly forgotten = new Set<string>();
  readonly superseded = new Set<string>();
  #words = 0;

  word(): string {
    return `w${++this.#words}w`;
  }
}

/**
 * `steps` random writes over `clones` real clones, among syncs, partitions and kills. The seed fixes
 * the choices; where a kill lands is up to the machine. `faults` is empty if all went well.
 */
export async function simulate(folder: string, { seed = 1, clones = 5, steps = 500 }) {
  const random = seededRandom(seed);
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
  const remote = join(folder, "remote.git");
  git(folder, "init", "--bare", "--initial-branch=main", remote);
  const peers = Array.from(
    { length: clones },
    (_, i) => new Peer(`Peer${i}`, join(folder, `peer-${i}`), remote),
  );
  const acknowledged = new Acknowledged();
  const counts = { syncs: 0, partitions: 0, kills: 0, killsInSync: 0 };
  const faults: string[] = [];
  const syncs = new Map<Peer, Promise<unknown>>();
  let syncMs = 100;
  const sync = async (peer: Peer) => {
    const start = performance.now();
    counts.syncs++;
    await peer.call("sync").then(
      () => (syncMs = 0.8 * syncMs + 0.2 * (performance.now() - start)),
      (error) => /cannot be reached/.test(error.message) || faults.push(`${peer.name}: ${error.message}`),
    );
  };

  try {
    await Promise.all(peers.map((peer) => peer.start()));
    for (let step = 0; step < steps; step++) {
      const peer = pick(peers);
      await write(peer, acknowledged, random, pick);
      const [event, when, how] = [random(), random(), random()];
      if (event > 0.36) continue;
      await syncs.get(peer);
      // A sync runs beside the next writes, its own server's too.
      if (event < 0.22) syncs.set(peer, sync(peer));
      else if (event < 0.3) {
        counts.kills++;
        counts.killsInSync += Number(await peer.killInSync(when * syncMs * 0.7, how < 0.5));
        await peer.start();
      } else {
        peer.isOnline = !peer.isOnline || how < 0.4;
        counts.partitions += Number(!peer.isOnline);
      }
    }
    await Promise.all(syncs.values());
    for (const peer of peers) peer.isOnline = true;
    for (const peer of [...peers, ...peers]) await sync(peer);

    const head = git(remote, "rev-parse", "main");
    for (const peer of peers) {
      await peer.stop();
      await peer.start();
      await sync(peer);
    }
    if (git(remote, "rev-parse", "main") !== head) faults.push("a restart changed the remote");
  } finally {
    await Promise.all(peers.map((peer) => peer.stop()));
  }
  const { entries, conflicts, faults: found } = audit(peers, remote, acknowledged);
  return { ...counts, texts: acknowledged.written.size, entries, conflicts, faults: [...faults, ...found] };
}

async function write(
  peer: Peer,
  acknowledged: Acknowledged,
  random: () => number,
  pick: <T>(items: T[]) => T,
) {
  const listed = await peer.call<{ entries: { id: string; title: string }[] }>("list", { limit: 500 });
  // The choice falls on few entries, so that edits meet.
  const target = pick(listed.entries.filter(({ title }) => !title.startsWith(CONFLICT)).slice(0, 12));
  const [kind, where] = [target ? random() : 0, random()];
  const words = Array.from({ length: kind < 0.2 || kind >= 0.92 ? 4 : 1 }, () => acknowledged.word());
  const [content, entry_id = ""] = [words.join("\n"), target?.id];
  const writeWith = async (name: string, args: object) => {
    const { id } = await peer.call<{ id: string }>(name, { content, ...args });
    for (const word of words) acknowledged.written.set(word, id);
  };
  try {
    if (kind < 0.2)
      await writeWith("remember", { title: `Note ${where.toFixed(6)}`, entry_type: "note", force: true });
    else if (kind < 0.65) {
      const lines = (await peer.call<{ content: string }>("recall", { entry_id })).content.split(/\n+/);
      const find = lines[Math.floor(where * lines.length)];
      await writeWith("edit", { entry_id, action: "replace_text", find });
      const name = `${entry_id} ${find}`;
      acknowledged.replaced.set(name, (acknowledged.replaced.get(name) ?? new Set()).add(peer.name));
    } else if (kind < 0.82) await writeWith("edit", { entry_id, action: "append" });
    else if (kind < 0.92) {
      await peer.call("forget", { entry_id });
      acknowledged.forgotten.add(entry_id);
    } else {
      await writeWith("remember", { entry_id, supersede: true });
      acknowledged.superseded.add(entry_id);
    }
  } catch (error) {
    // A pull got in between, and the write was refused.
    if (!/"code":"(?:not_found|invalid|ambiguous)"/.test(String(error))) throw error;
  }
}

function audit(peers: Peer[], remote: string, { written, replaced, forgotten, superseded }: Acknowledged) {
  const faults: string[] = [];
  const [files = [], ...others] = peers.map(({ clone }) => filesIn(join(clone, "entries")));
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(files)))
    faults.push("the clones' files differ");
  for (const { name, clone } of peers) {
    const isLevel = git(clone, "rev-parse", "HEAD") === git(remote, "rev-parse", "main");
    if (!isLevel || git(clone, "status", "--porcelain"))
      faults.push(`${name} is not clean and level with the remote`);
  }
  const entries = files.map(([, text]) => parseFile(Buffer.from(text)));
  const bodies = new Map(entries.map(({ fields, body }) => [fields.id, body]));
  if (bodies.size < entries.length) faults.push("two files have one id");
  const live = files.join("\n");
  if (/^(?:<{7}|={7}|>{7})/m.test(live)) faults.push("a file holds a conflict marker");

  const history = peers.flatMap(({ data }) => filesIn(join(data, "history"))).join("\n");
  for (const [word, id] of written) {
    const wasRemoved = replaced.has(`${id} ${word}`) || forgotten.has(id);
    if (!live.includes(word) && !(wasRemoved && history.includes(word)))
      faults.push(`${word} of ${id} is lost`);
  }

  const copies = entries.filter(({ fields }) => fields.title?.startsWith(CONFLICT));
  const clashed = copies.map(({ body }) => /kb:\/\/([\w-]+)/.exec(body)?.[1] ?? "");
  // Any edit clashes with a supersede.
  for (const id of new Set(clashed).difference(superseded)) {
    const rivals = [...replaced].filter(([name]) => name.startsWith(id)).map(([, by]) => by.size - 1);
    const most = rivals.reduce((sum, count) => sum + count, 0);
    if (clashed.filter((other) => other === id).length > most)
      faults.push(`${id} has a conflict without a clash`);
  }
  for (const name of replaced.keys()) {
    const [id = "", word = ""] = name.split(" ");
    // A line rightly stays where its replacement lost a clash, or an older version beat a deletion.
    const mayStay = clashed.includes(id) || forgotten.has(id);
    if (!mayStay && bodies.get(id)?.includes(word))
      faults.push(`the replacement of ${word} in ${id} was reversed`);
  }
  for (const [id, body] of bodies) {
    const words = body.match(/w\d+w/g) ?? [];
    if (new Set(words).size < words.length) faults.push(`a line of ${id} is doubled`);
  }
  return { entries: entries.length, conflicts: copies.length, faults };
}

function filesIn(folder: string): [path: string, text: string][] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return paths
    .filter((path) => path.endsWith(".md"))
    .sort()
    .map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}
