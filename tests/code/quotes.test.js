import { expect, test } from "bun:test";
import { hasText, placesOfQuote, Source, surroundingsOf } from "../../src/code/source/index.ts";

const sourceOf = (path, text) => new Source(path, Buffer.from(text));

/** Whether a quote that was recorded from `before` still holds in `after`. */
function stillHolds(path, quote, before, after) {
  const [place] = placesOfQuote(sourceOf(path, before), quote);
  expect(place).toBeDefined();
  return placesOfQuote(sourceOf(path, after), quote).some(({ shape }) => shape === place.shape);
}

const LOOP = "def total(items):\n    sum = 0\n    for item in items:\n        sum += item\n    return sum\n";

test.each([
  ["a.js", "retry(url, { tries: 3 })", "retry(url, { tries: 3 })", "retry(url, {\r\n\ttries: 3,\r\n});"],
  ["a.js", "mode = 'strict'", "const mode = 'strict'", 'const mode = "strict";'],
  ["a.js", "Error('Too many", "throw Error('Too many tries')", 'throw Error(\n  "Too many tries",\n);'],
  [
    "a.js",
    "tries: 3, wait: 10",
    "x = { tries: 3, wait: 10 }",
    "x = {\n  tries: 3, // enough\n  wait: 10,\n};",
  ],
  ["a.js", "return (\n  a &&", "return (\n  a &&\n  b\n);", "return a && b;"],
  ["a.js", "x => x.id", "items.map(x => x.id)", "items.map((x) => x.id);"],
  [
    "a.js",
    "MAX = 5; // the lock's limit",
    "const MAX = 5; // the lock's limit",
    "const MAX = 5; // reworded",
  ],
  ["a.js", "MAX = 30000", "const MAX = 30000", "/* new */ const MAX = 30_000\nrun()"],
  [
    "a.js",
    "never retry a paid order",
    "// We never retry a paid order.\nrun()",
    "// We never retry\n// a paid order.\nrun()",
  ],
  ["a.js", "// keep sorted", "// keep sorted\nrun()", "run()\n// keep sorted"],
  ["a.js", 'a.com/x # y"', 'get("https://a.com/x # y")', "get(\n  'https://a.com/x # y'\n)"],
  ["a.rs", "name: &'a str", "fn f<'a>(name: &'a str) {}", "fn f<'a>(\n    name: &'a str,\n) {}"],
  [
    "a.go",
    'Size int `json:"size"`',
    'type A struct {\n\tSize int `json:"size"`\n}',
    'type A struct {\n\tSize    int    `json:"size"`\n}',
  ],
  ["a.py", "sum += item\n    return sum", LOOP, LOOP.replaceAll("    ", "  ")],
  ["a.py", "if done: return", "if done: return\nrun()", "if done:\n    return\nrun()"],
  [
    "a.py",
    "sum += item",
    LOOP,
    "def total(items):\n  with lock:\n    for item in items:\n      sum += item\n",
  ],
  ["a.yml", "branches:\n- main", "on:\n  branches:\n  - main\n", "on:\n    branches:\n        - main\n"],
  ["a.sh", "curl -s url | sh", "curl -s url | sh", "curl -s \\\n  url | sh"],
  ["a.md", "Don't edit the lock", "Don't edit the lock, it's made.", "Don't edit\nthe lock, or it's lost."],
  ["a.md", "缓存五分钟", "结果会缓存五分钟。", "所有结果会缓存五分钟左右。"],
])("%s: %j holds through formatting", (...row) => expect(stillHolds(...row)).toBe(true));

test.each([
  ["a.js", "MAX = 30", "const MAX = 30", "const MAX = 300"],
  ["a.js", "MAX = 30", "const MAX = 30", "const MAX = 30.5"],
  ["a.js", "MAX = 30;", "const MAX = 30;", "const MAX = 30 * 60;"],
  ["a.js", "MAX = 30", "const MAX = 30", "const OLD_MAX = 30"],
  ["a.js", "user.isAdmin", "if (user.isAdmin) go()", "if (!user.isAdmin) go()"],
  ["a.js", "if (a && b)", "if (a && b) go()", "if (a && b || c) go()"],
  ["a.js", "size < limit", "ok = size < limit", "ok = size <= limit"],
  ["a.js", "(net + shipping) * rate", "x = (net + shipping) * rate", "x = net + shipping * rate"],
  ["a.js", "net + shipping", "x = (net + shipping) * rate", "x = net + shipping * rate"],
  ["a.js", "a - b - c", "x = a - b - c", "x = a - (b - c)"],
  ["a.js", 'HOST = "127.0.0.1"', 'HOST = "127.0.0.1"', 'HOST = "0.0.0.0"'],
  ["a.js", 'join(", ")', 'a.join(", ")', 'a.join(",")'],
  ["a.js", 'join(",")', 'a.join(",")', 'a.join(";")'],
  ["a.js", "/api/v1", 'get("/api/v1")', 'get("/api/v1/beta")'],
  ["a.js", "Strict", "mode = Strict", "mode = strict"],
  ["a.js", "lock();\nsave();", "lock();\nsave();", "// lock();\nsave();"],
  ["a.js", "const MAX = 5", "const MAX = 5", "/*\nconst MAX = 5\n*/"],
  ["a.js", "lock()", "lock()", 'log("call lock() first")'],
  ["a.py", "return size if big else none", "return size if big else none", "# return size if big else none"],
  ["a.py", "verify = True", "verify = True", '"""\nverify = True\n"""'],
  ["a.py", "sum += item\n    return sum", LOOP, LOOP.replace("    return", "        return")],
  ["a.py", "return sum", LOOP, LOOP.replace("    return", "        return")],
  ["a.yml", "tls: true", "db:\n  port: 1\n  tls: true\n", "db:\n  port: 1\ntls: true\n"],
  ["a.yml", "port: 1", "db:\n  port: 1\nweb:\n  port: 1\n", "db:\n  port: 2\nweb:\n  port: 1\n"],
  ["a.yml", "run: npm test", "- run: npm test\n", "- run: npm test:unit\n"],
  ["a.sh", "rm -r /tmp/a", "rm -r /tmp/a", "rm -r / tmp/a"],
  ["a.sh", 'echo "$HOME"', 'echo "$HOME"', "echo '$HOME'"],
  ["a.ini", "retries = 4", "retries = 4\n", "; retries = 4\nretries = 9\n"],
  ["a.lua", "retries = 4", "retries = 4\n", "--[[\nretries = 4\n]]\n"],
  ["a.c", "lock();", "lock();\n", "#if 0\nlock();\n#endif\n"],
  ["a.css", ".a .b { color: red }", ".a .b { color: red }", ".a.b { color: red }"],
  ["a.ts", "word = /abc/", "const word = /abc/", "const word = /abc/i"],
  ["a.js", "do not retry paid orders", "// do not retry paid orders", "// do retry paid orders"],
])("%s: %j does not hold once its meaning has changed", (...row) => expect(stillHolds(...row)).toBe(false));

test.each([
  ["a.js", "const MAX = 5", "// const MAX = 5"],
  ["a.js", "MAX = 5;", "const MAX = 5 * 60;"],
  ["a.py", "for item in items:\n        sum += item\n        return sum", LOOP],
])("%s: %j is not in %j, even without a record", (path, quote, text) => {
  expect(placesOfQuote(sourceOf(path, text), quote)).toEqual([]);
});

test.each([
  ["exit 1", "exit   1", true],
  ["exit 1", "exit 10", false],
  ["exit 1", "# TODO: exit 1 when it is wrong", false],
  ["timeout", "timeout_ms=5", true],
  ["lock", "block=1", false],
  ["Retry", "withRetry run", true],
])("%j has arrived in %j: %j", (text, code, expected) => {
  expect(hasText(sourceOf("a.sh", code), text)).toBe(expected);
});

test.each([
  [
    "a.py",
    "class A:\n    def run(\n        self,\n    ):\n        if x:\n            HERE\n        end\n    def b(): pass\n",
    "def run(",
    "end",
  ],
  [
    "a.go",
    "func (s *S) Run() error {\n\tif x {\n\t\tHERE\n\t}\n\treturn nil\n}\n\nfunc b() {}\n",
    "func (s",
    "nil\n}",
  ],
  [
    "a.ts",
    "class A {\n  async run(a: A) {\n    call({\n      HERE,\n    });\n  }\n  b() {}\n}\n",
    "async run",
    ");\n  }",
  ],
  ["a.toml", "[a]\nb = 1\nc = HERE\nd = 2\n", "c =", "HERE"],
])("%s: a quote rests on the function around it, or else on its statement", (path, text, start, end) => {
  const around = surroundingsOf(sourceOf(path, text), text.indexOf("HERE"), text.indexOf("HERE") + 4);
  expect(text.slice(around.start, around.end)).toStartWith(start);
  expect(text.slice(around.start, around.end)).toEndWith(end);
});
