import { describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { initialised, project, RETRY, teammateOf } from "../support/checkouts.js";
import { BINARY, ROOT, run, tempFolder } from "../support/inkwell.js";

const FILE = "src/net/retry.ts";
const TITLE = "Waiting stops growing";
const CAP = `${FILE}: 2 ** attempt, 30000`;
const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;

const quoting = (...all) => all.flatMap((evidence) => ["--evidence", evidence]);
const remember = (shop, ...evidence) =>
  shop.json(
    "remember",
    TITLE,
    "A deploy waits half a minute at most.",
    "--entry-type",
    "note",
    ...quoting(...evidence),
  );

/** The marks that `recall` gives, and the states of the quotes. */
async function stateOf(shop, title = TITLE) {
  const {
    verified,
    stale,
    code_changed,
    not_in_checkout,
    unchecked,
    evidence = [],
  } = await shop.json("recall", title);
  const marks = Object.entries({ verified, stale, code_changed, not_in_checkout, unchecked }).filter(
    ([, on]) => on,
  );
  return `${marks.map(([name]) => name).join(" ") || "unmarked"}: ${evidence.map(({ state }) => state)}`;
}

const editStored = (shop, from, to) => {
  const [[name, text]] = Object.entries(shop.stored()).filter(([, text]) => text.includes(TITLE));
  expect(text).toContain(from);
  writeFileSync(join(shop.data, "entries", name), text.replace(from, to));
};

describe("writing", () => {
  test("the manual's example works as written", async () => {
    const shop = project();
    const [line] = /^inkwell remember .*/m.exec(readFileSync(join(ROOT, "docs/evidence.md"), "utf8"));
    const env = { PATH: `${join(BINARY, "..")}:${process.env.PATH}` };
    await run(["-c", `${line} "$@"`, "sh", ...shop.args], { command: ["/bin/sh"], cwd: shop.root, env });
    expect(await stateOf(shop, "Retries stop after five tries")).toBe("verified: holds");
  });

  test("evidence is stored readably, and the entry is verified wherever it shows", async () => {
    const shop = project();
    const quote = "const base = 100;\n  return Math.min(";
    const written = await remember(shop, `${FILE}:7: ${quote}`, `${FILE} lacks: jitter`);
    expect(written.warnings).toBeUndefined();
    expect(Object.values(shop.stored()).join()).toContain(
      `evidence:\n  - file: ${FILE}\n    quote: |-\n      const base = 100;\n        return Math.min(\n  - file: ${FILE}\n    quote: jitter\n    absent: true\n`,
    );
    expect(await shop.json("recall", TITLE)).toMatchObject({
      verified: true,
      evidence: [
        { file: FILE, quote, state: "holds" },
        { quote: "jitter", absent: true, state: "holds" },
      ],
    });
    expect((await shop.json("search", "deploy waits")).results[0].verified).toBe(true);
    expect((await shop.json("list", "--resource", FILE)).entries).toMatchObject([{ verified: true }]);
    expect((await shop.json("brief")).text).toMatch(/Waiting stops growing.*\(verified\)/);
    expect((await shop.command(["recall", TITLE])).stdout).toContain(
      "Verified: the lines that it quotes are unchanged",
    );
    const input = JSON.stringify({
      session_id: "a",
      cwd: shop.root,
      prompt: "How long does a deploy keep waiting at most?",
    });
    expect((await shop.command(["hook", "UserPromptSubmit"], { input })).stdout).toContain(", verified)");
  });

  test("a path may be absolute, bare, or from the writer's folder", async () => {
    const shop = project();
    const paths = [join(shop.root, FILE), "retry.ts", "net/retry.ts"];
    await remember(
      shop.at(join(shop.root, "src")),
      ...paths.map((path, i) => `${path}: ${["5", "100", "429"][i]}`),
    );
    expect((await shop.json("recall", TITLE)).evidence.map(({ file }) => file)).toEqual([FILE, FILE, FILE]);
  });

  test.each([
    [`${FILE}: const base = 200`, "The closest lines are from line 7:\nconst base = 100;"],
    [`${FILE}: base = 7`, "The closest lines are from line 7:\nconst base = 100;"],
    [`${FILE}: Doubles each`, "not in the file's code"],
    [`src/cli.py: const base = 100`, `not in that file, but in ${FILE}`],
    ["src/none.ts: nowhere", "there is no such file"],
    [`${FILE} lacks: MAX_ATTEMPTS`, "it is not absent: the file has it, from line 3"],
    ["only words", "it needs a file"],
  ])("%j is left out, and the entry is stored", async (evidence, warning) => {
    const shop = project();
    expect((await remember(shop, evidence)).warnings.join()).toContain(warning);
    expect(await stateOf(shop)).toBe("unmarked: ");
  });

  test("a fourth quote is left out, and a failed one keeps what the entry had", async () => {
    const shop = project();
    const { warnings } = await remember(
      shop,
      ...["5", "100", "429", "30000"].map((text) => `${FILE}: ${text}`),
    );
    expect(warnings).toEqual(["An entry takes 3 quotes, so the others were left out."]);
    await shop.json("remember", "--entry-id", TITLE, ...quoting(`${FILE}: nowhere`));
    expect(await stateOf(shop)).toBe("verified: holds,holds,holds");
    await shop.json("remember", "--entry-id", TITLE, "--evidence", "");
    expect(await stateOf(shop)).toBe("unmarked: ");
  });

  test("new content drops the quotes that are broken, and a successor starts without any", async () => {
    const shop = project();
    await remember(shop, CAP, `${FILE}: base = 100`);
    shop.replace(FILE, "30000", "60000");
    const { warnings } = await shop.json("remember", "--entry-id", TITLE, "--content", "A minute at most.");
    expect(warnings.join()).toContain(`no longer holds was dropped: quote 1 in ${FILE}`);
    expect(await stateOf(shop)).toBe("verified: holds");
    await shop.json("remember", "--entry-id", TITLE, "--supersede", "--content", "It never waits.");
    expect(await stateOf(shop)).toBe("unmarked: ");
  });

  test("it survives export and import", async () => {
    const [shop, file] = [project(), join(tempFolder(), "all.jsonl")];
    await remember(shop, CAP);
    writeFileSync(file, (await shop.command(["export"])).stdout);
    const other = teammateOf(shop);
    await other.json("import", file);
    expect(await stateOf(other)).toBe("verified: holds");
  });
});

describe("what must not leak", () => {
  function withSecrets() {
    const shop = project({
      "src/keys.ts": `export const key = "${TOKEN}";\nconst password = "plum-gravel-otter";\n`,
    });
    const tracked = ["prod.env", ".htpasswd", "credentials.json", "app/secrets.yaml", "live.tfvars"];
    shop.write(Object.fromEntries(tracked.map((file) => [file, "MODE=tracked-value\n"])));
    const outside = join(tempFolder(), "outside.txt");
    writeFileSync(outside, "MODE=outside-value\n");
    symlinkSync(outside, join(shop.root, "away.txt"));
    symlinkSync("out/local.txt", join(shop.root, "near.txt"));
    symlinkSync(join(outside, ".."), join(shop.root, "folder"));
    shop.commit();
    shop.write({ ".env": "MODE=env-value\n", "out/local.txt": "MODE=ignored-value\n" });
    return {
      shop,
      files: [
        ...tracked,
        ".env",
        "out/local.txt",
        "near.txt",
        "away.txt",
        "folder/outside.txt",
        outside,
        "../x",
        ".git/config",
      ],
    };
  }

  test("a write leaves out such a quote, and shows no lines", async () => {
    const { shop, files } = withSecrets();
    const quotes = [
      ...files.map((file) => `${file}: MODE`),
      `src/keys.ts: key = "${TOKEN}"`,
      'src/keys.ts: password = "plum-gravel-otter"',
    ];
    for (const evidence of quotes) {
      const reply = await remember(shop, evidence);
      expect(reply.warnings.join()).toContain("was left out");
      expect(JSON.stringify([reply, shop.stored()])).not.toMatch(/-value|ghp_|plum|evidence:/);
    }
    expect(JSON.stringify(await remember(shop, "src/keys.ts: export const key = other"))).not.toContain(
      TOKEN,
    );
  });

  test("an entry from a clone makes Inkwell read none of those files", async () => {
    const { shop, files } = withSecrets();
    const items = files.flatMap((file) => [
      `  - {file: "${file}", quote: MODE=other}`,
      `  - {file: "${file}", quote: MODE}`,
    ]);
    await shop.json("init");
    shop.write({
      ".inkwell/entries/a.md": `---\ntitle: ${TITLE}\nevidence:\n${items.join("\n")}\n---\n\nA deploy waits.\n`,
    });
    const replies = [["recall", TITLE], ["search", "deploy"], ["check"], ["list", "--queue", "marked"]];
    for (const words of replies)
      expect(JSON.stringify(await shop.json(...words))).not.toMatch(/-value|verified|"diff"/);
  });
});

describe("as the code changes", () => {
  test("a broken quote is shown beside what stands there now, without a second call", async () => {
    const shop = project();
    await remember(shop, CAP);
    shop.replace(FILE, "30000", "60000");
    shop.commit("Wait longer");
    const change = {
      ref: `quote 1 in ${FILE}`,
      path: FILE,
      line: 8,
      diff: "- 2 ** attempt, 30000\n+ return Math.min(base * 2 ** attempt, 60000);",
    };
    expect((await shop.json("search", "deploy waits")).results).toMatchObject([
      { code_changed: [change.ref], code_changes: [change] },
    ]);
    const recalled = await shop.json("recall", TITLE);
    expect(recalled.code_changes).toEqual([{ ...change, commit: expect.stringContaining("Wait longer") }]);
    expect(recalled.verified).toBeUndefined();
    expect((await shop.json("check", "--since", "HEAD~")).code_changed).toHaveLength(1);
    expect((await shop.json("check", "--since", "HEAD")).code_changed).toEqual([]);
  });

  test.each([
    [
      "is reformatted",
      { [FILE]: RETRY.replace("attempt, 30000", "attempt,\n    30_000,\n  ") },
      "verified: holds",
    ],
    ["is commented out", { [FILE]: RETRY.replace("  return", "  // return") }, "code_changed: changed"],
    ["moves to another file", { [FILE]: "", "src/wait.ts": RETRY }, "unmarked: moved"],
    ["is left only in a test", { [FILE]: "", "src/wait.test.ts": RETRY }, "code_changed: changed"],
    ["is in a file that has become binary", { [FILE]: "\0" }, "unmarked: not_read"],
  ])("a quote that %s", async (_, files, expected) => {
    const shop = project();
    await remember(shop, CAP);
    shop.write(files);
    expect(await stateOf(shop)).toBe(expected);
  });

  test("a line that was replaced outright is shown as it now stands", async () => {
    const shop = project();
    await remember(shop, `${FILE}: status === 429`);
    shop.replace(FILE, RETRY.match(/if \(status.*/)[0], "limiter.ensureRoom();");
    expect((await shop.json("recall", TITLE)).code_changes[0].diff).toBe(
      "- status === 429\n+ limiter.ensureRoom();",
    );
  });

  test("what is absent verifies nothing, and marks the entry when it arrives", async () => {
    const shop = project();
    await remember(shop, `${FILE} lacks: Math.random`);
    expect(await stateOf(shop)).toBe("unmarked: holds");
    shop.git("mv", FILE, "src/retry.ts");
    expect(await stateOf(shop)).toBe("unmarked: moved");
    shop.git("reset", "-q", "--hard");
    shop.replace(FILE, "base = 100", "base = 100 * Math.random()");
    expect((await shop.json("recall", TITLE)).code_changes[0].diff).toBe(
      "- (absent) Math.random\n+ const base = 100 * Math.random();",
    );
  });

  test("evidence takes the place of guessed changes, but not of names that are gone", async () => {
    const shop = project();
    await shop.note(TITLE, "`retryDelay` has a cap, unlike `checkStatus`.", ...quoting(CAP));
    shop.replace(FILE, "base = 100", "base = 250");
    expect(await stateOf(shop)).toBe("verified: holds");
    await shop.json("remember", "--entry-id", TITLE, "--evidence", "");
    expect(await shop.marks()).toEqual({ [TITLE]: "changed retryDelay" });
    await shop.json("review", TITLE, "confirm", ...quoting(CAP));
    shop.replace(FILE, "checkStatus", "other");
    expect(await stateOf(shop)).toBe("stale: holds");
  });

  test("an entry in any other doubt is not verified", async () => {
    const shop = project();
    const base = await shop.note("Base", "The lock lasts a minute.");
    await shop.note(TITLE, `Because of [the lock](kb://${base}#derived).`, ...quoting(CAP));
    await shop.json("remember", "--entry-id", base, "--content", "There is no lock.");
    expect(await stateOf(shop)).toBe("stale: holds");
    expect(await stateOf(shop.at(tempFolder()))).toBe("stale unchecked: unchecked");
  });

  test("a running server follows an edit at once", async () => {
    const shop = project();
    const agent = await shop.agent();
    const evidence = [{ file: FILE, quote: "base = 100" }];
    await agent.call("remember", {
      title: TITLE,
      content: "A tenth of a second.",
      entry_type: "note",
      evidence,
    });
    expect((await agent.settled("recall", { entry_id: TITLE })).verified).toBe(true);
    shop.replace(FILE, "base = 100", "base = 250");
    expect((await agent.settled("search", { query: "tenth" })).results[0].code_changed).toHaveLength(1);
  });

  test("a quote that the file had twice is not verified once one of them changes", async () => {
    const twice = "function load() {\n  const wait = 5;\n}\nfunction save() {\n  const wait = 5;\n}\n";
    const shop = project({ "src/user.ts": twice });
    await remember(shop, "src/user.ts: const wait = 5");
    shop.write({ "src/user.ts": twice.replace("5", "60") });
    expect(await stateOf(shop)).toBe("unmarked: ambiguous");
    await shop.json("review", TITLE, "confirm");
    expect(await stateOf(shop)).toBe("verified: holds");
  });

  test("the commits since are listed for a quote that is excused, or only in another file", async () => {
    const shop = project({ "src/other.ts": "export const MAX_ATTEMPTS = 5;\n" });
    await remember(shop, `${FILE}: MAX_ATTEMPTS = 5`);
    shop.replace(FILE, "= 5", "= 7");
    shop.commit("Try more");
    expect(await stateOf(shop)).toBe("unmarked: moved");
    expect((await shop.json("recall", TITLE)).commits_since.join()).toContain("Try more");
    shop.write({ "src/other.ts": "" });
    await shop.json("review", TITLE, "confirm", "--reason", "About the same");
    await Bun.sleep(1100);
    shop.replace(FILE, "= 7", "= 900");
    shop.commit("Try for ever");
    expect(await stateOf(shop)).toBe("unmarked: excused");
    expect((await shop.json("recall", TITLE)).commits_since.join()).toContain("Try for ever");
  });

  test.each([`${FILE}: base = 100`, `"${FILE}: base = 100"`])("a person can write %s", async (item) => {
    const shop = project();
    await remember(shop, CAP);
    editStored(shop, `file: ${FILE}\n    quote: 2 ** attempt, 30000`, item);
    expect(await stateOf(shop)).toBe("verified: holds");
  });

  test("a person can edit it in the file", async () => {
    const shop = project();
    await remember(shop, CAP);
    editStored(shop, "2 ** attempt, 30000", "base = 250");
    expect(await stateOf(shop)).toBe("code_changed: changed");
    editStored(shop, "base = 250", "base = 100");
    expect(await stateOf(shop)).toBe("verified: holds");
    editStored(shop, "evidence:\n", `evidence:\n  - file: ${FILE}\n    qoute: typo\n`);
    expect(await stateOf(shop)).toBe("unmarked: not_read,holds");
  });

  test("another tool's `evidence` stays a property", async () => {
    const shop = project();
    writeFileSync(
      join((await shop.note("Other", "Text.")) && shop.data, "entries/a.md"),
      "---\nevidence: two trials\n---\n# Aspirin\n",
    );
    expect((await shop.json("recall", "Aspirin")).properties).toEqual({ evidence: "two trials" });
  });
});

describe("branches and clones", () => {
  test("a quote from a branch is not in main's checkout, until a squash brings it", async () => {
    const shop = project();
    shop.git("switch", "-qc", "longer");
    shop.replace(FILE, "30000", "60000");
    shop.commit();
    await remember(shop, `${FILE}: attempt, 60000`);
    shop.git("switch", "-q", "main");
    expect(await stateOf(shop)).toBe("not_in_checkout: not_in_checkout");
    shop.git("merge", "-q", "--squash", "longer");
    shop.commit();
    shop.git("branch", "-qD", "longer");
    expect(await stateOf(shop)).toBe("verified: holds");
    shop.replace(FILE, "60000", "90000");
    expect(await stateOf(shop)).toBe("code_changed: changed");
  });

  test("a quote from code that was never committed breaks too", async () => {
    const shop = project();
    shop.write({ "src/new.ts": "export const size = 7;\n" });
    await remember(shop, "src/new.ts: size = 7");
    shop.write({ "src/new.ts": "export const size = 8;\n" });
    expect(await stateOf(shop)).toBe("code_changed: changed");
  });

  test("a shallow clone checks the repository's entries, and a confirmation is a file of its own", async () => {
    const shop = await initialised();
    await remember(shop, CAP);
    shop.commit();
    expect(await stateOf(shop.clone("--depth=1"))).toBe("verified: holds");
    shop.replace(FILE, "30000", "CAP");
    shop.commit();
    expect(await stateOf(shop.clone("--depth=1"))).toBe("code_changed: changed");
    await shop.json("review", TITLE, "confirm", "--reason", "CAP is the same");
    expect(shop.git("status", "--short")).toContain(".inkwell/confirmed");
    shop.commit();
    expect(await stateOf(teammateOf(shop))).toBe("unmarked: excused");
  });
});
