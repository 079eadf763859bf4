import { expect } from "bun:test";
import { browserTests, expectAccessible, link, shows } from "../support/browser.js";
import { eventually } from "../support/inkwell.js";

const test = browserTests();
const FILLER = "Filler.\n\n".repeat(30);

const isInView = (page, text) =>
  eventually(async () => {
    const { y } = await page.locator(".prose").getByText(text).boundingBox();
    expect([text, y > 40 && y < 690]).toEqual([text, true]);
  });
const hrefs = (page) =>
  page.locator(".prose a").evaluateAll((all) => all.map((a) => [a.textContent, a.getAttribute("href")]));

const GUIDE = [
  "# Guide\n\nAt the top.",
  "## What's in a Foam?\n\nIn a foam.",
  "## Linux\n\n### Setup\n\nOn Linux.",
  "## Mac\n\n### Setup\n\nOn a Mac.",
  "## C++ notes\n\nAbout plus.",
  "## C notes\n\nAbout plain.",
  "## C# and `std::map`\n\nAbout sharp.",
  "## 🚀 Über 100% *fast*\n\nAbout speed.",
  "A marked paragraph. ^para-1",
  "- An item\n- A marked item ^Item",
  "| Marked table |\n| - |\n| 1 |\n^table",
  "> A marked quote.\n\n^quote",
  "> [!tip]- Folded\n> A folded line. ^folded",
  "## Guide\n\nThe second guide.",
  "",
].join(`\n\n${FILLER}`);

/** A link with `@` in place of the note, and the text that it must bring into view. */
const PLACES = [
  ["[x](@#whats-in-a-foam)", "In a foam."],
  ["[x](@#setup)", "On Linux."],
  ["[x](@#setup-1)", "On a Mac."],
  ["[x](@#c-notes-1)", "About plain."],
  ["[x](@#-über-100-fast)", "About speed."],
  ["[x](@#guide-1)", "The second guide."],
  ["[x](@#C++%20notes)", "About plus."],
  ["[[@#Mac#Setup|x]]", "On a Mac."],
  ["[[@#C++ notes|x]]", "About plus."],
  ["[[@#C notes|x]]", "About plain."],
  ["[[@#C# and `std::map`|x]]", "About sharp."],
  ["[[@#what's in a foam|x]]", "In a foam."],
  ["[[@#^para-1|x]]", "A marked paragraph."],
  ["[[@#^item|x]]", "A marked item"],
  ["[x](@#^table)", "Marked table"],
  ["[[@#^quote|x]]", "A marked quote."],
  ["[[@#^folded|x]]", "A folded line."],
];
const linksTo = (note) => PLACES.map(([written]) => written.replace("@", note)).join(" ");

test("links reach headings and blocks by GitHub's and Obsidian's rules, in a note and from another", async ({
  dashboard,
  visit,
}) => {
  const files = { "guide.md": GUIDE.replace("At the top.", linksTo("")), "from.md": linksTo("guide.md") };
  const server = await dashboard({ files });
  for (const start of ["Guide", "from"]) {
    const page = await visit(server, `/entries/${start}`);
    await eventually(async () => expect(await link(page, "x").count()).toBe(PLACES.length));
    expect(await page.locator(".prose").textContent()).not.toContain("^");
    for (const [i, [, text]] of PLACES.entries()) {
      await link(page, "x").nth(i).click();
      await isInView(page, text);
      await page.goBack();
    }
  }
});

test("an address opens at its heading, and a link in a preview stays in it", async ({ dashboard, visit }) => {
  const server = await dashboard({ files: { "guide.md": `${GUIDE}[Up](#guide) [[#Mac]]` } });
  const page = await visit(server, "/entries/Guide#setup-1");
  await isInView(page, "On a Mac.");
  for (const _ of ["once", "again"]) {
    await link(page, "Up").click();
    await isInView(page, "At the top.");
  }
  await page.goto(`${server.url}/graph?open=Guide`);
  await link(page, "#Mac").click();
  await isInView(page, "On a Mac.");
  expect(new URL(page.url()).pathname).toBe("/graph");
});

test("footnotes, callouts and line breaks render", async ({ dashboard, visit }) => {
  const text = `A claim[^why] and an aside^[Said in passing.], matching ^[a-z]+ in React ^18

| Cell |
| - |
| one<br>two<BR />three \`<br>\` <b>bold</b> |

> [!WARNING]
> GitHub's kind.

> [!faq]- Is it *folded*?
> Once it is clicked.
> > [!note] Nested

> [!not](https://example.com) a callout

${FILLER}[^why]: The reason.
`;
  const page = await visit(await dashboard({ files: { "Note.md": text } }), "/entries/Note");
  await shows(page.locator(".prose > p").first(), ["A claim1 and an aside2, matching ^[a-z]+ in React ^18"]);
  expect(await page.locator(".prose td").innerText()).toBe("one\ntwo\nthree <br> bold");
  await shows(page.locator(".callout-title"), ["Warning", "Is it folded?", "Nested"]);
  await shows(page.locator(".prose blockquote"), ["!not a callout"]);
  expect(await page.getByText("Once it is clicked.").isVisible()).toBe(true);
  await page.getByText("Is it folded?").click();
  await page.getByText("Once it is clicked.").waitFor({ state: "hidden" });
  await expectAccessible(page);

  await link(page, "1").click();
  await isInView(page, "The reason.");
  await link(page, "Back to the text").first().click();
  await isInView(page, "A claim");
});

test("only a missing note is offered for writing, never an attachment", async ({ dashboard, visit }) => {
  const text =
    "![[a.png|100]] [[b.PDF#page=2]] [[c.zip|the logs]] ![[d.xcf]] [paper](e%20f.pdf) [[ -f x ]] [[Node.js]] ![[C# style#Naming]]";
  const page = await visit(await dashboard({ files: { "Note.md": text } }), "/entries/Note");
  await shows(page.locator(".attachment"), [
    "Image: a.png",
    "File: b.PDF#page=2",
    "File: the logs",
    "File: d.xcf",
    "File: paper",
  ]);
  expect(await page.locator(".prose").textContent()).toContain("[[ -f x ]]");
  expect(await hrefs(page)).toEqual([
    ["Node.js", "/new?title=Node.js"],
    ["C# style#Naming", "/new?title=C%23+style"],
  ]);
});

test("links lead where the server says, in Dendron's, Hugo's and Foam's ways too", async ({
  dashboard,
  visit,
}) => {
  const files = {
    "lang.go.md": "---\nid: go\n---\n## Setup\n",
    "dendron.md":
      "---\nid: dendron\ncreated: 1700000000000\n---\n[[Go|lang.go]] [[Its setup|dendron://vault/lang.go#setup]] [[Rust|lang.rust]]",
    "hugo.md":
      '[Go]({{< ref "lang.go.md" >}}) [Its setup]({{% relref "lang.go#setup" %}}) {{< ref "lang.go" >}} [Defined][d] `{{< ref "x" >}}`\n\n[d]: {{< ref "lang.go" >}}',
    "foam.md": "[[golang]]\n\n| x |\n| - |\n| [[lang.go\\|Go]] |\n\n[golang]: lang.go.md",
  };
  const server = await dashboard({ files });
  const expected = {
    dendron: { Go: "/entries/go", "Its setup": "/entries/go#setup", Rust: "/new?title=lang.rust" },
    foam: { golang: "/entries/go", Go: "/entries/go" },
    hugo: {
      Go: "/entries/go",
      "Its setup": "/entries/go#setup",
      "lang.go": "/entries/go",
      Defined: "/entries/go",
    },
  };
  const page = await visit(server);
  for (const [name, links] of Object.entries(expected)) {
    await page.goto(`${server.url}/entries/${name}`);
    await eventually(async () => expect(await hrefs(page)).toEqual(Object.entries(links)));
  }
  await shows(page.locator(".prose code"), ['{{< ref "x" >}}']);
});

test("a link to a deleted entry leads to where it can be restored", async ({ dashboard, visit }) => {
  const files = {
    "ops/run-book.md": "---\nid: runbook\ntitle: The runbook\n---\nRestart it.",
    "Note.md": "[[The runbook|a]] [[run-book|b]] [c](./ops/run-book.md) [d](kb://runbook) [e](kb://never)",
  };
  const server = await dashboard({ files });
  await server.call("forget", { entry_id: "runbook" });
  const page = await visit(server, "/entries/Note");
  await shows(page.locator(".prose a[href='/entries/runbook']"), ["a", "b", "c", "d"]);
  await link(page, "b").click();
  await page.getByText("This entry has been deleted").waitFor();
});
