import { expect, test } from "bun:test";
import { describeFile } from "../../src/entry/entry.ts";
import { parseFile } from "../../src/entry/parse.ts";

const ruleWith = (header, end = "\n") =>
  describeFile(parseFile(Buffer.from(`---\n${header}\n---\nText.\n`.replaceAll("\n", end))), "rule.mdc");

test.each([
  ["globs: *.js", ["*.js"]],
  ["globs: *", ["*"]],
  ["applyTo: **", ["**"]],
  ["applyTo: **/*.js,**/*.ts", ["**/*.js", "**/*.ts"]],
  ["applyTo: '**/*.js, **/*.ts,'", ["**/*.js", "**/*.ts"]],
  ['globs: "*.js", "*.ts"', ["*.js", "*.ts"]],
  ["globs: [*.js, src/**/*.{ts,tsx}]", ["*.js", "src/**/*.{ts,tsx}"]],
  ["globs: [src/**/*.{ts,tsx}]", ["src/**/*.{ts,tsx}"]],
  ['globs: [\n  "*.js",\n  "*.ts"\n]', ["*.js", "*.ts"]],
  ["globs: {src/{a,b},lib}/*.ts,*.md", ["{src/{a,b},lib}/*.ts", "*.md"]],
  ["globs: {src,lib}", ["{src,lib}"]],
  ["globs: [ab]/*.[ch]", ["[ab]/*.[ch]"]],
  ["globs: @app/** # ours", ["@app/**"]],
  ["globs: /index.js", ["/index.js"]],
  ['paths:\n  - **/*.ts\n  - "docs/*"\n  - !dist', ["**/*.ts", "docs/*", "!dist"]],
  ["paths:\n- src\n- !src/gen", ["src", "!src/gen"]],
  ["paths: |\n  *.js\n  *.ts", ["*.js", "*.ts"]],
  ["web: &web [src]\npaths: *web", ["src"]],
  ["description: Style: ours\nglobs: *.css\nalwaysApply: false", ["*.css"]],
  ["description: \nglobs: \nalwaysApply: true", undefined],
  ["globs: []", undefined],
])("the header %j applies to %j", (header, globs) => {
  for (const end of ["\n", "\r\n"]) {
    const { appliesTo, problem } = ruleWith(header, end);
    expect({ appliesTo, problem }).toEqual({ appliesTo: globs, problem: undefined });
  }
});

test("a rule's description is read as typed", () => {
  expect(ruleWith('description: "Use" this: always\nalwaysApply: true').properties.description).toBe(
    '"Use" this: always',
  );
});

test.each(["globs: [a, b", "globs: *.js\ntags: [a", "description: a: b"])("%j is still damaged", (header) => {
  expect(ruleWith(header).problem).toBeDefined();
});
