import { expect, test } from "bun:test";
import { project } from "../support/checkouts.js";

const FILES = {
  "compose.yml":
    "db:\n  restart: always\n  read-only: true\n  runner: a\n  sure: b\n  install: c\n  deploy: d\n",
  justfile: "restart:\n  echo a\n",
  Makefile: "clean:\n\trm a\n",
  "Taskfile.yml": "tasks:\n  runner:\n    cmd: a\n",
  "package.json":
    '{\n"workspaces": ["a"],\n"scripts": {"lint": "a", "install": "b"},\n"dependencies": {"moment": "2.0.0"}\n}\n',
  "src/names.js": "export const API = 1;\nexport const NOT = 2;\nexport function invoice() {}\n",
};

test.each([
  ["When it hangs, just restart the client.", []],
  ["If it hangs in the morning,\njust restart it.", []],
  ["When it hangs, just restart, as compose.yml cannot.", ["compose.yml"]],
  ["Always make sure of it, and make clean copies.", []],
  ["The task runner is slow.", []],
  ["After yarn install, npm install fails, and so do yarn workspaces.", []],
  ["Run `make deploy` or `npm run deploy` on the other machine.", []],
  ["Wait a moment: the replica is read-only.", []],
  ["Do NOT send the invoice(s) to the API.", []],
  ["Run `just restart`, or `task runner`.", ["restart", "runner"]],
  ["Run make clean, and then yarn lint.", ["clean", "lint"]],
  ["The moment package ignores the read-only setting.", ["moment", "read-only"]],
  ["API is `NOT` plus one.", ["API", "NOT"]],
])("%j names %j", async (content, expected) => {
  const shop = project(FILES);
  await shop.note("Note", content);
  const anchors = Object.values(shop.stored())[0].matchAll(/^ {2}(\S+): \S+@/gm);
  expect([...anchors].map(([, ref]) => ref).sort()).toEqual(expected);
});
