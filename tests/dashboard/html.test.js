import { expect } from "bun:test";
import { browserTests, expectAccessible, link, shows } from "../support/browser.js";

const test = browserTests();

test("tables, details and inline HTML render, open and with Markdown inside", async ({
  dashboard,
  visit,
}) => {
  const text = `<table>
  <tr><th colspan="2">Hosts &amp; ports</th>
  <tr class="odd"><td>[[Other]]<td align="right"><code>a*b*c</code></table>

<details>
<summary>More</summary>

- **Folded** text

</details>

Press <kbd>Ctrl</kbd>, H<sub>2</sub>O, <a href="other.md">there</a>, <a href="javascript:alert(1)">no</a>.
<img src="https://example.com/a.png" alt="chart" width="20">

<pre>
a  *b*
</pre>`;
  const server = await dashboard({ files: { "Note.md": text, "other.md": "---\nid: other\n---\n" } });
  const page = await visit(server, "/entries/Note");
  await shows(page.locator(".prose :is(th[colspan='2'], td)"), ["Hosts & ports", "Other", "a*b*c"]);
  await shows(page.locator(".prose tr > .comment:last-child"), ['class="odd"']);
  await shows(page.locator(".prose details[open] :is(summary, li strong)"), ["More", "Folded"]);
  await shows(page.locator(".prose :is(kbd, sub, pre)"), ["Ctrl", "2", "a  *b*\n"]);
  await shows(page.locator(".prose a[href='/entries/other']"), ["Other", "there"]);
  await shows(page.locator(".prose a:not([href^='/'])"), ["Image: chart"]);
  await expectAccessible(page);
});

test("a reviewer sees all that an agent gets, with comments marked", async ({ dashboard, visit }) => {
  const parts = [
    "<!-- w1 -->",
    "One <!-- w2 --> two %% w3 %% and `<!-- w4 --> %% w5 %%`.",
    "%%\nw6\n\n- w7\n%%",
    "Use LIKE '%%' w8 or LIKE '%%', and 100%% w9 50%%.",
    "%%time w10",
    "Five. %% w11\n\nw12 %%",
    '<div hidden style="display:none w13" title="w14">w15</w16></div w17>',
    "<script>w18</script>",
    "<style>w19</style>",
    '<iframe src="https://example.com/w20"></iframe>',
    "A Vec<w21>, <template>w22</template> and <?w23?>.",
    "[//]: # (w24)",
    "[^unused]: w25",
    '[a](https://example.com "w26")',
    "```sh w27\nw28\n```",
    "| a |\n| - |\n| w29 | w30 |",
    "> [!tip]- w31\n> w32",
    '<div a="w33>\nw34',
    "<!-- w35 is never closed",
  ];
  const text = `${parts.join("\n\n")}`.replace("A Vec", "Use a <table> or </b>. A Vec");
  const page = await visit(await dashboard({ files: { "Note.md": text } }), "/entries/Note");
  const shown = await page.locator(".prose").innerText();
  expect(shown.match(/w\d+/g).sort()).toEqual(text.match(/w\d+/g).sort());
  expect(shown).toContain("Use a <table> or </b>.");
  const comments = (await page.locator(".prose .comment").allTextContents()).join();
  expect(comments.match(/w\d+/g).join(" ")).toBe("w1 w2 w3 w6 w7 w11 w12 w13 w14 w24 w25 w26 w27 w30 w35");
  await expectAccessible(page);
});

test("a link lands on a heading that starts with code", async ({ dashboard, visit }) => {
  const cases = [
    ["`foo` bar", "[x](@#foo-bar)", "[[@#`foo` bar|x]]", "[[@#foo bar|x]]", "[x](@#`foo`%20bar)"],
    ["`--force`", "[x](@#--force)", "[[@#`--force`|x]]", "[[@#--force|x]]"],
    ["`Vec<T>` rules", "[x](@#vect-rules)", "[[@#`Vec<T>` rules|x]]", "[[@#Vec<T> rules|x]]"],
    ["`#include` order", "[x](@#include-order)", "[[@#`#include` order|x]]"],
    ["`std::map`", "[x](@#stdmap)", "[[@#`std::map`|x]]", "[[@#std map|x]]"],
    ["`<details>`", "[x](@#details)", "[[@#`<details>`|x]]"],
    ["<code>run()</code> first", "[x](@#run-first)", "[[@#run() first|x]]"],
    ["`id`", "[[@#`id`|x]]"],
    ["`my_fn()`s", "[x](@#my_fns)", "[[@#my_fn()s|x]]"],
  ];
  const links = (note) => cases.flatMap(([, ...all]) => all.map((each) => each.replace("@", note)));
  const headings = cases.map(([heading]) => `## ${heading}`).join("\n\n");
  const files = {
    "guide.md": `${links("").join("\n")}\n\n${headings}`,
    "from.md": links("guide.md").join("\n"),
  };
  const server = await dashboard({ files });
  const page = await visit(server);
  for (const start of ["guide", "from"]) {
    await page.goto(`${server.url}/entries/${start}`);
    const landed = [];
    for (const i of links("").keys()) {
      await link(page, "x").nth(i).click();
      await page.locator(".prose h2").first().waitFor();
      landed.push(
        await page.evaluate(() =>
          [...document.querySelectorAll(".prose h2")].indexOf(document.activeElement),
        ),
      );
      await page.evaluate(() => document.activeElement.blur());
      await page.goBack();
    }
    expect(landed).toEqual(cases.flatMap(([, ...all], i) => all.map(() => i)));
  }
});
