import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { mergeText } from "../../src/entry/merge/text.ts";
import { seededRandom } from "../harness/random.ts";

const lines = (text) => text.replaceAll(" ", "\n");

describe("lines", () => {
  test.each([
    ["neighbouring lines", "a b c", "A b c", "a B c", "A B c", false],
    ["two additions at the end", "a", "a x", "a y", "a y x", false],
    ["the same addition", "a", "a x", "a x", "a x", false],
    ["an addition that the other extends", "a", "a x y", "a x", "a x y", false],
    ["a deletion beside a change", "a b c", "a c", "a b C", "a C", false],
    ["the same change among others", "a b c", "A B c", "a B C", "A B C", false],
    ["one line changed twice", "a b c", "A b x", "a b y", "A b y", true],
    ["a changed line that the other deleted", "a b c", "a B c", "a c", "a c", true],
    ["a deleted line that the other changed", "a b c", "a c", "a B c", "a B c", true],
    ["an addition inside a deleted stretch", "a b c d", "a b x c d", "a d", "a d", true],
  ])("%s", (_, base, ours, theirs, value, clashed) => {
    expect(mergeText(lines(base), lines(ours), lines(theirs))).toEqual({ value: lines(value), clashed });
  });

  test.each(["## $", "$:", "**$**"])(
    "an edit stays under %s, though other sections have the same lines",
    (form) => {
      const section = (name, host = "db", port = 1) =>
        `${form.replace("$", name)}\nhost ${host}\nport ${port}\nuser app`;
      const [staging, qa] = [section("Staging"), section("QA")];
      for (const theirs of [
        (port) => [staging, qa, section("Production", "new", port)],
        (port) => [staging, section("Production", "new", port), qa],
      ]) {
        const sides = [
          [staging, section("Production")],
          [staging, section("Production", "db", 2)],
          theirs(1),
        ];
        expect(mergeText(...sides.map((side) => side.join("\n\n")))).toEqual({
          value: theirs(2).join("\n\n"),
          clashed: false,
        });
      }
      const swapped = (port) => [section("Production", "db", port), staging].join("\n\n");
      const [base, ours] = [1, 2].map((port) => [staging, section("Production", "db", port)].join("\n\n"));
      const { value, clashed } = mergeText(base, ours, swapped(1));
      expect(value).toBe(swapped(clashed ? 1 : 2));
    },
  );

  test("every new line of theirs stays, and every one of ours unless it reports a clash", () => {
    const edits = fc.array(fc.constantFrom("keep", "keep", "drop", "change", "add"), {
      minLength: 8,
      maxLength: 8,
    });
    const side = (name, steps) =>
      steps.flatMap(
        (step, i) => ({ keep: [`b${i}`], drop: [], change: [name + i], add: [`b${i}`, name + i] })[step],
      );
    const property = fc.property(edits, edits, (ourSteps, theirSteps) => {
      const [base, ours, theirs] = [
        side("b", Array(8).fill("keep")),
        side("o", ourSteps),
        side("t", theirSteps),
      ];
      const { value, clashed } = mergeText(base.join("\n"), ours.join("\n"), theirs.join("\n"));
      const added = [...theirs, ...(clashed ? [] : ours)].filter((line) => !base.includes(line));
      const kept = base.filter((line) => ours.includes(line) && theirs.includes(line));
      const result = value.split("\n");
      expect(result).toEqual(expect.arrayContaining([...added, ...kept]));
      expect(new Set(result).size).toBe(result.length);
      expect(result.filter((line) => base.includes(line) && !theirs.includes(line))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

/** In these tables a bar stands for a line end. */
const merge = (texts, keepsBoth) => {
  const { value, clashed } = mergeText(...texts.map((text) => text.replaceAll("|", "\n")), keepsBoth);
  return { value: value.replaceAll("\n", "|"), clashed };
};

describe("keeping both sides of a block that one of them deleted or rewrote", () => {
  const BLOCKS = {
    paragraph: "one a b|two c $|three e f",
    list: "1. drain node|2. back up $|3. reboot it",
    table: "!host!port!|!-!-!|!db main!$!|!web front!80!",
    quote: "> one a|> two c $|> three e",
    code: "```sh|make build|make test $|```",
    "code in a list": "- run this|  ```|  make test $|  ```",
  };
  const page = (...blocks) => ["Intro", ...blocks, "End"].filter(Boolean).join("\n\n");
  const block = (form, word) => form.replace("$", word).replaceAll("|", "\n").replaceAll("!", "|");
  const OTHERS = ["", "Ask the team.", "new g\nnewer h\nnewest i", "```py\nstart()\n```"];

  test.each(Object.entries(BLOCKS))("a %s stays whole, and in its place", (_, form) => {
    const base = page(block(form, "x"));
    const added = block(form.replace(/\|[^|]*\$[^|]*/, "$&$&"), "x").replace("$", "z");
    for (const edited of [block(form, "y"), added])
      for (const other of OTHERS) {
        expect(mergeText(base, page(edited), page(other), true).value).toBe(page(other, edited));
        expect(mergeText(base, page(other), page(edited), true).value).toBe(page(edited, other));
      }
  });

  test("a table that became a list is rewritten, though it keeps its words", () => {
    const list = "- host port\n- db main x\n- web front 80";
    const [base, edited] = ["x", "y"].map((word) => block(BLOCKS.table, word));
    expect(mergeText(page(base), page(edited), page(list), true).value).toBe(page(list, edited));
  });
});

describe("headings", () => {
  // Each row: the base, one side, the other, and what "Merge both" gives when the first is ours.
  test.each([
    ["a deleted section", "## P|p||## S|s", "## P|p||## S|s|drop", "## P|p", "## P|p||## S|s|drop"],
    ["a rewritten section", "## S|s|t", "## S|s|drop|t", "## P|p|q", "## P|p|q||## S|s|drop|t"],
    ["a renamed heading", "## S|s", "## S|s||drop", "## P|s", "## P|s||## S|drop"],
    ["a renamed parent", "# S|## D|d", "# S|## D|d||drop", "# P|## D|d", "# P|## D|d||# S|## D|drop"],
    ["an inserted heading", "## S|s||t", "## S|s||t||drop", "## S|s||## P|t", "## S|s||drop||## P|t"],
    ["a removed heading", "## P|p||## S|s", "## P|p||## S|s||drop", "## P|p||s", "## P|p||s||## S|drop"],
    ["a setext heading", "S|--|s", "S|--|s||drop", "P|--|s", "P|--|s||S|--|drop"],
    ["a field", "**S:** s", "**S:** s||drop", "**P:** s", "**P:** s||**S:**|drop"],
    ["a label", "S:|s", "S:|s||drop", "P:|s", "P:|s||S:|drop"],
    ["a list item", "- P|  - p|- S|  - s", "- P|  - p|- S|  - s|  - drop", "- P|  - p"],
    ["a section of a file in code", "```|[s]|a|```", "```|[s]|a|drop|```", "```|[p]|a|```"],
    ["a deleted twin of a heading", "## N|a||## N|b", "## N|drop|a||## N|b", "## N|b"],
    ["a rewritten text under its heading", "## S|old text", "## S|old text||drop", "## S|something new"],
    ["a deleted paragraph", "a||b|c||d", "a||b|c|drop||d", "a||d", "a||b|c|drop||d"],
    ["rewritten lines", "a|b|c|d", "a|b|drop|c|d", "a|x|y|d"],
    ["rewritten code", "```sh|rm it|```", "```sh|rm it|drop|```", "```sh|keep all|```"],
  ])("an addition clashes with %s", (...[, base, one, other, both]) => {
    expect(merge([base, one, other])).toEqual({ value: other, clashed: true });
    expect(merge([base, other, one])).toEqual({ value: one, clashed: true });
    expect(merge([base, one, other], true).value).toEqual(both ?? expect.stringContaining("drop"));
  });

  test.each([
    ["a new section at the end", "## S|s", "## S|s|x", "## S|s||## P|p", "## S|s|x||## P|p"],
    ["a new field at the end", "**S:** s", "**S:** s||x", "**S:** s||**P:** p", "**S:** s||x||**P:** p"],
    ["a new section and subsection", "## S|s", "## S|s|### T|t", "## S|s|## P|p", "## S|s|### T|t|## P|p"],
    ["an edit and a new section", "## S|s 1", "## S|s 1|x", "## S|s 2||## P|p", "## S|s 2|x||## P|p"],
    [
      "a section in between",
      "## S|s||## Q|q",
      "## S|s||x||## Q|q",
      "## S|s||## P|p||## Q|q",
      "## S|s||x||## P|p||## Q|q",
    ],
    ["the same line in a new section", "## S|s", "## S|s|x", "## S|s|## P|x", "## S|s|x|## P|x"],
    ["a twin of the heading above", "## N|a", "## N|x|a", "## N|n||## N|a", "## N|n||## N|x|a"],
    [
      "a heading in code",
      "## S|```|# a|b|```|s",
      "## S|```|# a|b|```|s|x",
      "## S|```|# c|b|```|s",
      "## S|```|# c|b|```|s|x",
    ],
    ["another section's deletion", "## P|p||## S|s", "## P|p|x||## S|s", "## P|p", "## P|p|x"],
    [
      "another section's new name",
      "## P|p||## S|s",
      "## P|p|x||## S|s",
      "## P|p||## Q|s",
      "## P|p|x||## Q|s",
    ],
    ["a heading's letter case", "## s|a", "## s|a|x", "## S|a", "## S|a|x"],
    ["an edit of its paragraph", "## S|port 1", "## S|port 1|x", "## S|port 2", "## S|port 2|x"],
    ["a deletion at the other end", "a||b", "x||a||b", "a", "x||a"],
    ["a ticked item", "- [ ] a|  - b", "- [ ] a|  - b|  - x", "- [x] a|  - b", "- [x] a|  - b|  - x"],
  ])("an addition merges with %s", (_, base, one, other, value) => {
    expect(merge([base, one, other])).toEqual({ value, clashed: false });
    expect(merge([base, other, one])).toEqual({ value, clashed: false });
  });

  const FORMS = [
    (name, level) => [`${"#".repeat(level)} ${name}`],
    (name, level) => ["", name, level === 1 ? "===" : "---"],
    (name) => [`**${name}:**`],
  ];

  /** Reads a text of the generator below without the product's parser: by line, the headings above it. */
  function headingsByLine(text) {
    const [all, found, open] = [text.split("\n"), new Map(), []];
    let isCode = false;
    for (const [i, line] of all.entries()) {
      if (line === "```") isCode = !isCode;
      const [name] = (!isCode && /H\d+/.exec(line)) || [];
      const level = /^#*/.exec(line)[0].length || (line.startsWith("**") ? 8 : all[i + 1] === "===" ? 1 : 2);
      while (name && open.at(-1)?.level >= level) open.pop();
      if (name) open.push({ name, level });
      if (/^line/.test(line)) found.set(line, open.map((heading) => heading.name).join());
    }
    return found;
  }

  test("each line that either side added is in the result, under its own headings, or the merge clashes", () => {
    const random = seededRandom(Number(process.env.INKWELL_TEST_SEED ?? 1));
    const below = (count) => Math.floor(random() * count);
    let [serial, clean] = [0, 0];
    const line = () => [`line${serial++}`];
    // Few names, so that headings repeat.
    const heading = () => FORMS[below(3)](`H${below(5)}`, 1 + below(3));
    const code = () => ["```", `# H${below(5)}`, ...line(), "```"];
    const part = () => [line, line, line, () => ["", ...line()], heading, heading, code][below(7)]();
    const parts = (count) => Array.from({ length: count }, part);
    const edited = (base) => {
      const result = [...base];
      for (let edits = 1 + below(2); edits > 0; edits--) {
        const at = random() < 0.3 ? result.length : below(result.length);
        const taken = result.splice(at, below(2) * below(4), ...parts(below(3)));
        if (random() < 0.2) result.splice(below(result.length), 0, ...taken);
      }
      return result;
    };
    for (let run = 0; run < 4000; run++) {
      const start = parts(3 + below(10));
      const texts = [start, edited(start), edited(start)].map((text) => text.flat().join("\n"));
      const [base, ours, theirs] = texts.map(headingsByLine);
      for (const keepsBoth of [false, true]) {
        const { value, clashed } = mergeText(...texts, keepsBoth);
        const result = headingsByLine(value);
        const isNew = ([text]) => !base.has(text);
        const due = [...theirs, ...(clashed && !keepsBoth ? [] : ours)].filter(isNew);
        const wrong = [
          ...due.filter(([text, above]) => result.get(text) !== above),
          ...[...result].filter(([text, above]) => ours.get(text) !== above && theirs.get(text) !== above),
        ];
        if (wrong.length) expect({ texts, keepsBoth, value, wrong }).toBeUndefined();
        clean += Number(!clashed && !keepsBoth);
      }
    }
    // A merge that always clashed would pass the rest.
    expect(clean).toBeGreaterThan(2400);
  });
});
