import { expect, test } from "bun:test";
import { run } from "../support/inkwell.js";

const scriptFor = async (shell) => (await run(["completions", shell])).stdout;
const lines = async (shell, input) =>
  (await run(["-c", input], { command: [shell] })).stdout
    .trim()
    .split("\n")
    .map((line) => line.split("\t")[0]);

const CASES = [
  ["inkwell reme", ["remember"]],
  ["inkwell search --entry-t", ["--entry-type"]],
  ["inkwell --data-path x search --mode key", ["keyword"]],
];

test.each(CASES)("bash completes %s", async (typed, expected) => {
  const ask = `COMP_WORDS=(${typed}); COMP_CWORD=${typed.split(" ").length - 1}; _inkwell; printf '%s\\n' "\${COMPREPLY[@]}"`;
  expect(await lines("bash", `${await scriptFor("bash")}\n${ask}`)).toEqual(expected);
});

test.skipIf(!Bun.which("fish")).each(CASES)("fish completes %s", async (typed, expected) => {
  expect(
    await lines("fish", `function inkwell; end\n${await scriptFor("fish")}\ncomplete -C '${typed}'`),
  ).toEqual(expected);
});

test.skipIf(!Bun.which("zsh"))("zsh registers the completion", async () => {
  expect((await lines("zsh", `${await scriptFor("zsh")}\necho $_comps[inkwell]`)).join()).toContain(
    "_inkwell",
  );
});

test("the licences cover the libraries, the runtime and the model", async () => {
  const { stdout } = await run(["licences"]);
  for (const name of ["@orama/orama", "ONNX Runtime", "The Bun runtime", "all-MiniLM-L6-v2"])
    expect(stdout).toContain(name);
});
