import { expect, test } from "bun:test";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import fc from "fast-check";
import { eventually, NO_MODEL, openAgent, readFiles, tempFolder } from "../support/inkwell.js";
import { check } from "../support/properties.js";

// Shorter than the scan that a server falls back on, so that only its watcher can pass.
const PATIENCE = 15_000;
const WORDS = ["walrus", "seal", "otter", "heron"];
const KINDS = [
  ..."create create create update append append supersede forget forget undo undo deprecate purge purge".split(
    " ",
  ),
  ..."write write rewrite overwrite copy copy move rename delete hide unhide restart".split(" "),
  ..."copyFolder moveFolder hideFolder unmount".split(" "),
];
const step = fc.record({
  kind: fc.constantFrom(...KINDS),
  pick: fc.nat(50),
  word: fc.constantFrom(...WORDS),
});

async function answersOf(server) {
  const list = await server.call("list", { include_superseded: true, limit: 500 });
  const answers = { list, current: await server.call("list"), tags: await server.call("tags") };
  for (const { id } of list.entries) answers[id] = await server.call("recall", { entry_id: id });
  for (const query of WORDS) {
    const { results } = await server.call("search", { query, limit: 100, mode: "keyword" });
    answers[query] = Object.fromEntries(results.map(({ id, score, snippet }) => [id, [score, snippet]]));
  }
  // A pair keeps the terms' weights of the moment when it was found, so one near the threshold may differ.
  return JSON.parse(JSON.stringify(answers, (key, value) => (key === "newer" ? undefined : value)));
}

/** Every text that Inkwell can still give for an entry. */
async function textsOf(server, entry_id) {
  const { versions } = await server.call("history", { entry_id, limit: 500 });
  const read = versions.map(({ version }) => server.attempt("history", { entry_id, version }));
  return (await Promise.all(read)).map(({ value }) => value.content).join("\n");
}

/** A vault, a server on it, and each text that the server has acknowledged, with its entry's id. */
class Run {
  data = tempFolder();
  home = tempFolder();
  vault = join(this.home, "vault");
  args = ["--data-path", this.data, "--entries-path", this.vault, ...NO_MODEL];
  acknowledged = [];
  /** Every id that a reply has held. */
  seen = new Set();
  hidden = [];

  async start() {
    mkdirSync(this.vault, { recursive: true });
    await this.server?.close();
    this.server = await openAgent(this.args);
  }

  async take({ kind, pick, word }, i) {
    const picked = (list) => list[pick % list.length];
    const entry_id = picked([...this.seen]) ?? "none";
    const content = `A ${word} met [[${WORDS[pick % 4]}]] and [one](kb://${entry_id}#depends) at <${i}>.`;
    const visible = readdirSync(this.vault, { recursive: true })
      .filter((path) => !/(?:^|\/)\./.test(path))
      .sort();
    const [file, folder] = [true, false].map((isFile) =>
      picked(visible.filter((path) => path.endsWith(".md") === isFile)),
    );
    // Few names, so that paths are used again.
    const elsewhere = join(picked(["", "sub", "sub/deep"]), `${word}.md`);
    const call = async (tool, more) => {
      const { failed, value } = await this.server.attempt(tool, { entry_id, ...more });
      if (failed) return expect(value.code).not.toBe("io");
      this.seen.add(value.id);
      if (more?.content) this.acknowledged.push({ id: value.id, content });
    };
    const carry = (how, from, to) => {
      if (!from || existsSync(this.at(to)) || to.startsWith(`${from}/`)) return false;
      mkdirSync(dirname(this.at(to)), { recursive: true });
      how(this.at(from), this.at(to), { recursive: true });
      return true;
    };
    const hide = (path) => carry(renameSync, path, `.trash/${i}`) && this.hidden.push([`.trash/${i}`, path]);
    const save = (path, text) => {
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), text);
    };
    await {
      create: () =>
        call("remember", { entry_id: null, title: word, content, tags: [word], entry_type: "note" }),
      update: () => call("remember", { title: `${word} ${i}`, content }),
      append: () => call("edit", { action: "append", content }),
      supersede: () => call("remember", { content, supersede: true }),
      forget: () => call("forget"),
      undo: () => call("history", { restore: true }),
      deprecate: () => call("review", { verdict: "deprecate" }),
      purge: () => this.purge(entry_id),
      write: () => save(elsewhere, `# ${word}\n${content}\n`),
      rewrite: () => file && save(file, `${readFileSync(this.at(file))}${content}\n`),
      overwrite: () => file && save(file, content),
      copy: () => carry(cpSync, file, pick % 2 ? elsewhere : `${file?.slice(0, -3)} copy.md`),
      move: () => carry(renameSync, file, join(dirname(elsewhere), basename(file ?? ""))),
      rename: () => carry(renameSync, file, elsewhere),
      delete: () => file && rmSync(this.at(file)),
      hide: () => hide(file),
      unhide: () => carry(renameSync, ...(this.hidden.pop() ?? [])),
      copyFolder: () => carry(cpSync, folder, `${folder} copy`),
      moveFolder: () => carry(renameSync, folder, word),
      hideFolder: () => hide(folder),
      unmount: () => file && this.unmountAndWrite(content),
      restart: () => this.start(),
    }[kind]();
    if (pick % 3 === 0) await this.look();
  }

  at(path) {
    return join(this.vault, path);
  }

  /** The path of each entry, by id. */
  async look() {
    await this.server.call("doctor");
    const paths = new Map();
    for (const { id } of (await this.server.call("list", { include_superseded: true, limit: 500 })).entries) {
      paths.set(id, (await this.server.call("recall", { entry_id: id })).path);
      this.seen.add(id);
    }
    return paths;
  }

  async purge(entry_id) {
    const own = (await this.look()).get(entry_id);
    const marks = () =>
      Object.entries(readFiles(this.vault)).flatMap(([path, text]) =>
        path === own ? [] : `${path} ${text.match(/<\d+>/g)}`,
      );
    const before = marks();
    if (!(await this.server.attempt("forget", { entry_id, purge: true })).failed)
      this.acknowledged = this.acknowledged.filter(({ id }) => id !== entry_id);
    expect(marks()).toEqual(before);
    await this.expectNothingLost();
  }

  async unmountAndWrite(content) {
    await this.server.call("list");
    renameSync(this.vault, join(this.home, "unmounted"));
    const note = { title: "Away", content, entry_type: "note" };
    expect((await this.server.refusal("remember", note)).code).toBe("io");
    renameSync(join(this.home, "unmounted"), this.vault);
  }

  async expectNothingLost() {
    for (const [id, writes] of Map.groupBy(this.acknowledged, (write) => write.id)) {
      const texts = await textsOf(this.server, id);
      for (const { content } of writes) expect(texts).toContain(content);
    }
  }
}

test("a random run of operations, hand edits, copies and moves loses no text, and answers as a fresh rebuild does", () =>
  check(
    Number(process.env.INKWELL_TEST_RUNS ?? 6),
    fc.noShrink(fc.array(step, { minLength: 60, maxLength: 60 })),
    async (steps) => {
      const run = new Run();
      await run.start();
      for (const [i, next] of steps.entries()) await run.take(next, i);
      const data = tempFolder();
      cpSync(join(run.data, "history"), join(data, "history"), { recursive: true });
      const fresh = await openAgent(["--data-path", data, "--entries-path", run.vault, ...NO_MODEL]);
      const wanted = await answersOf(fresh);
      await eventually(async () => expect(await answersOf(run.server)).toEqual(wanted), PATIENCE);
      await run.expectNothingLost();
      await Promise.all([fresh.close(), run.server.close()]);
    },
  ));
