// One team's real conversations: whether their lessons are found and offered, and what reading them costs.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../src/base/hash.ts";
import { parseJson } from "../../src/base/json.ts";
import { refOf } from "../../src/past/refs.ts";
import { git } from "../../tests/harness/git.ts";
import { memoryOf, type StdioServer } from "../../tests/harness/server.ts";
import { median, percentile, printTable, shareOf, timed } from "../support/measure.ts";
import { type Reply, rowsOf, Scene } from "./scene.ts";

const BRANCH = "entire/checkpoints/v1";
const ROUNDS = 7;
const NO_MODEL = ["--embedding-provider", "none"];

type Lesson = { uuid: string; group: string; lesson: string };
type Note = { title: string; content: string; cues: string[]; question: string };

/** The transcripts, moved to a checkout without commits. */
export function realScene(folder: string, repository: string): Scene {
  const scene = new Scene(join(folder, "real"));
  if (existsSync(scene.checkout)) return scene;
  execFileSync("git", ["init", "-q", scene.checkout]);
  for (const [session, text] of transcriptsIn(repository)) scene.addTranscript(session, text);
  scene.run(["conversations", "on"]);
  return scene;
}

/** By session. A mirror may lack the largest. */
export function transcriptsIn(repository: string): Map<string, string> {
  const transcripts = new Map<string, string>();
  const blobs = git(repository, "ls-tree", "-r", BRANCH).match(/\w+(?=\t.*\/full\.jsonl$)/gm) ?? [];
  for (const blob of new Set(blobs)) {
    const { stdout } = spawnSync("git", ["-C", repository, "cat-file", "blob", blob], { maxBuffer: 2 ** 30 });
    const text = stdout.toString();
    const session = text.match(/(?<="sessionId":")[\w-]+/g)?.at(-1) ?? "";
    // Each checkpoint has the conversation up to its own time.
    if (text.includes('"parentUuid"') && text.length > (transcripts.get(session)?.length ?? 0))
      transcripts.set(session, text);
  }
  return transcripts;
}

export async function measureLessons(scene: Scene, labels: string, flags: string[]) {
  const groups = [
    ...Map.groupBy(rowsOf<Lesson>(join(labels, "lessons.jsonl")), ({ group }) => group).values(),
  ];
  const refOfMessage = ({ uuid }: Lesson) => refOf("conversation", shortHash(`claude-code ${uuid}`));
  scene.run(["rebuild", ...flags]);
  const server = await scene.serve(...flags);
  const rows = [];
  for (const group of groups) {
    const { past = [] } = await server.call<Reply>("search", { query: group[0]?.lesson, past: true });
    const refs = group.map(refOfMessage);
    const openings = await Array.fromAsync(refs, (ref) => openingOf(server, ref));
    const isShown = past.some(
      ({ ref, excerpt }) => refs.includes(ref) || openings.some((text) => text && excerpt.includes(text)),
    );
    rows.push({ refs, isShown });
  }

  const offered = new Set<string>();
  let characters = 0;
  for (let done: string[] | undefined; done?.length !== 0; ) {
    const page = await server.text("learn", { done });
    characters += page.length;
    done = (JSON.parse(page).moments as { ref: string }[]).map(({ ref }) => ref);
    for (const ref of done) offered.add(ref);
  }
  await server.close();
  for (const name of readdirSync(join(scene.env.INKWELL_DATA_PATH as string, "past")))
    if (name.startsWith("read-")) rmSync(join(scene.env.INKWELL_DATA_PATH as string, "past", name));
  printTable(
    ["lessons with a message in `past`", "lessons that `learn` offers", "moments", "characters"],
    [
      [
        shareOf(rows, ({ isShown }) => isShown),
        shareOf(rows, ({ refs }) => refs.some((ref) => offered.has(ref))),
        offered.size,
        characters,
      ],
    ],
  );
}

/** The first line of a message, by which it is known in the excerpt of another hit. */
async function openingOf(server: StdioServer, entry_id: string): Promise<string | undefined> {
  const text = await server
    .call("recall", { entry_id, max_tokens: 1e5 })
    .then(({ content }) => String(content), String);
  return /\(the one asked for\)\n(.{20,80})/.exec(text)?.[1];
}

/** From a new server to the first keyword answer that has the whole past, with an entry asked for meanwhile. */
export async function measureFirstRead(scene: Scene, folder: string) {
  const paths = readdirSync(scene.transcripts).map((name) => join(scene.transcripts, name));
  const parse = () => {
    for (const path of paths)
      for (const line of readFileSync(path, "utf8").split("\n")) if (line) parseJson(line);
  };
  const fresh = Object.assign(Object.create(scene), {
    env: {
      ...scene.env,
      XDG_CACHE_HOME: join(folder, "no-cache"),
      INKWELL_DATA_PATH: join(folder, "one-entry"),
    },
  }) as Scene;
  fresh.run(["conversations", "on"]);
  fresh.run([
    "remember",
    "Deploys need the VPN",
    "The registry is internal.",
    "--entry-type",
    "note",
    ...NO_MODEL,
  ]);
  const rounds: number[][] = [];
  for (let round = 0; round < 3; round++) {
    rmSync(join(folder, "no-cache"), { recursive: true, force: true });
    const parsing = await timed(parse);
    const server = await fresh.serve(...NO_MODEL);
    await server.text("search", { query: "deploys need the VPN" });
    let isDone = false;
    const reading = timed(async () => {
      while ((await server.call<Reply>("search", { query: "checkpoint", past: true })).pending_past);
      isDone = true;
    });
    const waits: number[] = [];
    for (; !isDone; await Bun.sleep(50))
      waits.push(await timed(() => server.text("search", { query: "deploys need the VPN" })));
    const ms = await reading;
    rounds.push([parsing, ms, ms / parsing, memoryOf(server.pid).peak, median(waits), percentile(waits, 1)]);
    await server.close();
  }
  printTable(
    [
      "parsing the JSON, ms",
      "until searchable, ms",
      "ratio",
      "peak MB",
      "an entry meanwhile, ms",
      "the slowest",
    ],
    [(rounds[0] ?? []).map((_, i) => median(rounds.map((round) => round[i] as number)))],
  );
}

/** One store of notes, in a checkout with the past and in one without. The questions are those of the notes. */
export async function measureOverhead(scene: Scene, folder: string, labels: string) {
  const notes = rowsOf<Note>(join(labels, "notes.jsonl"));
  const bare = new Scene(join(folder, "bare"));
  mkdirSync(bare.checkout, { recursive: true });
  git(bare.checkout, "init", "-q");
  const sides = [bare, scene];
  const vault = ["--entries-path", join(folder, "notes")];
  if (!existsSync(vault[1] as string)) {
    mkdirSync(vault[1] as string);
    const writer = await bare.serve(...vault);
    for (const { title, content, cues } of notes)
      await writer.call("remember", { title, content, cues, entry_type: "note", project: "", force: true });
    await writer.close();
  }
  for (const side of sides) side.run(["rebuild", ...vault]);

  const times = new Map<string, number[][]>();
  const record = async (name: string, side: number, job: () => unknown) => {
    times.set(name, times.get(name) ?? [[], []]);
    times.get(name)?.[side]?.push(await timed(job));
  };
  let isAnswered: boolean[] | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, own] of sides.entries()) {
      const hook = (event: string, input: object) => () =>
        own.run(["hook", event, ...vault], JSON.stringify({ session_id: crypto.randomUUID(), ...input }));
      await record("`SessionStart`, no server", side, hook("SessionStart", {}));
      let server!: StdioServer;
      await record("The start, to an entry", side, async () => {
        server = await own.serve(...vault);
        await server.text("search", { query: notes[0]?.title });
      });
      await Bun.sleep(2000);
      const matches = await Array.fromAsync(notes, ({ question }) =>
        server.call<Reply>("search", { query: question }),
      );
      isAnswered ??= matches.map(({ match }) => match === "strong");
      for (const [i, { question: query }] of notes.entries()) {
        await Bun.sleep(15);
        await record(isAnswered[i] ? "A search that an entry answers" : "Any other search", side, () =>
          server.text("search", { query }),
        );
        if (i % ROUNDS === round)
          await record("The prompt hook", side, hook("UserPromptSubmit", { prompt: query }));
      }
      await record("`SessionStart`", side, hook("SessionStart", {}));
      await server.close();
    }
  }
  printTable(
    ["median ms", "without a past", "with it", "ratio"],
    [...times].map(([name, [without = [], withPast = []]]) => [
      name,
      median(without),
      median(withPast),
      median(withPast) / median(without),
    ]),
  );
}
