// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings hold code
import { expect, test } from "bun:test";
import { isRelevantChange } from "../../src/code/judge/relevance.ts";
import { excerptsOf, hashOf, Source } from "../../src/code/source/index.ts";

const LONG = Array.from({ length: 20 }, (_, i) => `  prepare(options.part${i}, input);\n`).join("");

function isMarked(path, code, from, to) {
  expect(code).toContain(from);
  const [before, after] = [code, code.replace(from, to)].map(
    (text) => excerptsOf(new Source(path, Buffer.from(text)), { ref: "TARGET", kind: "name" })[0],
  );
  const wording = { terms: new Set(), snippets: () => [] };
  return hashOf(before) !== hashOf(after) && isRelevantChange(before, after, wording, true);
}

test.each([
  ["a.js", 'const TARGET = "127.0.0.1";', "127.0.0.1", "0.0.0.0"],
  ["a.yml", "TARGET: 10.0.0.1:80", "0.1:", "0.2:"],
  ["a.py", 'TARGET = "1.2.3"', "1.2.3", "2.0.0"],
  ["package.json", '{"TARGET": "serve -H 127.0.0.1"}', "127.0.0.1", "0.0.0.0"],
  ["a.go", 'func TARGET() {\n\tstrings.Join(a, ",")\n}', '","', '";"'],
  ["a.rb", 'def TARGET\n  a.join(", ")\nend', '", "', '","'],
  ["a.sh", "TARGET() {\n  cut -d ',' a\n}", "','", "';'"],
  ["a.js", "const TARGET = `${a}, ${b}`", ", ", ","],
  ["a.js", "const TARGET = `${a} ${b}`", "} ", "}"],
  ["a.js", "const TARGET = /(ab)+/", "(ab)", "ab"],
  ["a.js", 'const TARGET = "var"', "var", "let"],
  ["a.js", "const TARGET = ((a + b)) * c", "((a + b))", "a + b"],
  ["A.java", "int TARGET() {\n  return (a + b) / 2;\n}", "(a + b)", "a + b"],
  ["a.go", "var TARGET = (a + b) << 2", "(a + b)", "a + b"],
  ["a.rs", "const TARGET: f64 = (A / B) as f64;", "(A / B)", "A / B"],
  ["a.rs", "let TARGET = Pool::new(a).b();", "(a).b()", "(a.b())"],
  ["a.py", "TARGET = (a & 255) >> 4", "(a & 255)", "a & 255"],
  ["a.js", `function TARGET() {\n${LONG}  return (a + b) * c;\n}`, "(a + b)", "a + b"],
  ["a.js", `function TARGET() {\n${LONG}  return a.join(",");\n}`, '","', '";"'],
  ["a.js", `function TARGET() {\n${LONG}  listen("127.0.0.1");\n}`, "127.0.0.1", "0.0.0.0"],
  ["a.py", `def TARGET():\n${LONG}  if a:\n    b()\n  c()`, "  c()", "    c()"],
  ["a.py", "class A:\n  def TARGET(s):\n    for a in s:\n      b()\n    c()", "  c()", "    c()"],
  ["a.py", "if a:\n  b()\nTARGET = 1", "TARGET", "  TARGET"],
  ["a.yml", "a:\n  TARGET:\n    b:\n      c: 1\n    d: 2", "d:", "  d:"],
  ["a.yml", "db:\n  port: 1\nTARGET: true", "TARGET", "  TARGET"],
  ["a.ts", "function TARGET(a = { tries: 3 }) {}", "3", "4"],
  ["a.py", "def TARGET():\n  if a: b = 1\n  else: c = 2", "c =", "d ="],
])("%s: an edit that changes the meaning counts: %#", (...edit) => {
  expect(isMarked(...edit)).toBe(true);
});

test.each([
  ["package.json", '{"TARGET": "^2.29.0"}', "^2.29.0", "~2.30.1"],
  ["a.js", "const TARGET = `${a&&b||c} d`", "a&&b||c", "\n  (a && b) || c\n"],
  ["a.js", "const TARGET = `a`", "`a`", "'a'"],
  ["a.js", "const TARGET = a << 8 | b", "a << 8", "(a << 8)"],
  ["a.js", "const TARGET = new Pool", "Pool", "Pool()"],
  ["a.js", "const TARGET = .5", ".5", "0.5"],
  ["a.js", "a = { 'TARGET': 1 }", "'TARGET'", "TARGET"],
  ["a.js", "function TARGET() { var a = 1 }", "var", "const"],
  [
    "a.jsx",
    "const TARGET = a && <p b='c'>It's <i>d</i></p>",
    "<p b='c'>It's <i>d</i></p>",
    '(\n<p b="c">\nIt\'s{" "}\n<i>d</i>\n</p>\n)',
  ],
  ["a.ts", "function TARGET(a, b = 1) {}", "(a, b = 1)", "(a: A<B>, b: number = 1): void"],
  ["a.py", "def TARGET(a):\n  b = u'c'", "(a):\n  b = u'c'", '(a: int) -> None:\n    b: str = "c"'],
  ["a.py", "class A:\n  def TARGET(s): return 1", "  def TARGET(s): ", "    def TARGET(s):\n        "],
  ["a.yml", "a:\n  TARGET: [b, c]", "  TARGET: [b, c]", "    TARGET:\n        [b, c]"],
  ["a.py", "def TARGET():\n  a, b = c", "a, b", "(\n    a,\n    b,\n  )"],
  ["a.py", 'a = {\n  "TARGET": b + c,\n}', " + ", "\n  + "],
  ["a.ts", "type TARGET = Promise<A>", "<A>", "<\n  A\n>"],
  ["a.py", "f(a.TARGET if b else c)", " if b else", "\n  if b\n  else"],
  ["a.yml", "a:\n- TARGET: 1", "- ", "    - "],
])("%s: formatting, types and a dependency's version do not: %#", (...edit) => {
  expect(isMarked(...edit)).toBe(false);
});
