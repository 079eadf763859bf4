import { expect, test } from "bun:test";
import { meaningOf, tokenise } from "../../src/code/source/index.ts";

const meaning = (path, code) => meaningOf(tokenise(path, code));

test.each([
  ["a.js", "call(a, b)", "call(\n  a,\n  b,\n);"],
  ["a.js", "const a = 'it\\'s'", 'const a = "it\'s";'],
  ["a.js", "items.map(x => x.id)", "items.map((x) => x.id)"],
  ["a.js", "return a && b || c", "return (\n  (a && b) ||\n  c\n);"],
  ["a.js", "n = a * b % c", "n = (a * b) % c"],
  ["a.js", "f(x => a ? b : c)", "f((x) => (a ? b : c))"],
  ["a.js", "x = { 'size': 30000 }", "x = {\n  size: 30_000, // bytes\n};"],
  ["a.ts", "type A = 'a' | 'b'", 'type A =\n  | "a"\n  | "b";'],
  ["a.ts", "type A = { a: string, b: number }", "type A = {\n  a: string;\n  b: number;\n};"],
  ["a.py", "from a import b, c", "from a import (\n    b,\n    c,\n)"],
  ["a.py", "from a import b", "from a import (\n    b,\n)"],
  ["a.py", "if a and \\\n   b: run()\nend()", "if (\n    a\n    and b\n):\n    run()\nend()"],
  ["a.py", "for a in b:\n  run(a)\nend()", "for a in b:\n\trun(a)\n\nend()"],
  ["a.py", "x = {'k': a if b else c}", 'x = {\n    "k": (\n        a if b else c\n    ),\n}'],
  ["a.rs", "match a { A => run(b), B => 1 }", "match a {\n  A => {\n    run(b)\n  }\n  B => 1,\n}"],
  ["a.yml", "on:\n- push\nname: 'CI'", 'on:\n    - push\nname: "CI"'],
  ["a.sh", "curl -s url|sh", "curl -s \\\n  url | sh"],
])("%s: %j is only formatted otherwise as %j", (path, before, after) => {
  expect(meaning(path, after)).toEqual(meaning(path, before));
});

test.each([
  ["a.js", "(net + shipping) * rate", "net + shipping * rate"],
  ["a.js", "a - (b - c)", "a - b - c"],
  ["a.js", "!(a && b)", "!a && b"],
  ["a.js", "(await a).b", "await a.b"],
  ["a.js", "(a & b) == c", "a & b == c"],
  ["a.js", "f(g(a), b)", "f(g(a, b))"],
  ["a.js", "return run", "return run()"],
  ["a.js", "if (a) { b(); c() }", "if (a) { b() } c()"],
  ["a.js", 'parts.join(",")', 'parts.join(";")'],
  ["a.js", 'parts.join(", ")', 'parts.join(",")'],
  ["a.js", 'parts.join(" ")', 'parts.join("")'],
  ["a.js", 'port = "80"', "port = 80"],
  ["a.py", "x = (a,)", "x = (a)"],
  ["a.py", 'x = ["a", "b"]', 'x = ["a" "b"]'],
  ["a.py", "f((a, b))", "f(a, b)"],
  ["a.py", "for a in b:\n    run(a)\nend()", "for a in b:\n    run(a)\n    end()"],
  ["a.py", "for a in b:\n  if a:\n    run(a)\nend()", "for a in b:\n  if a:\n    run(a)\n  end()"],
  ["a.yml", "db:\n  port: 1\ntls: true", "db:\n  port: 1\n  tls: true"],
  ["a.sh", "rm -r /tmp/a", "rm -r / tmp/a"],
  ["a.sh", 'echo "$HOME"', "echo '$HOME'"],
])("%s: %j does not mean the same as %j", (path, before, after) => {
  expect(meaning(path, after)).not.toEqual(meaning(path, before));
});
