import { expect, test } from "bun:test";
import { linksOf } from "../../src/entry/links.ts";

test.each([
  ["[[#`prune`|prune]] [[#`a` and `b`]] [[# Title]] [[#]]", []],
  ["[[Commands#`prune`|prune]]", [["Commands", "`prune`"]]],
  ["[[The `--force` flag]]", [["The `--force` flag", undefined]]],
  ["`[[Commands]]` and `[[` with `]]`", []],
])("%s links to %j", (text, links) => {
  expect(linksOf(text).map(({ target, section }) => [target, section])).toEqual(links);
});
