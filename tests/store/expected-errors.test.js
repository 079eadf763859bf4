import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { ABSENT, attempt, InkwellError, ignoring, isSystemError } from "../../src/base/errors.ts";

const failing = (error) => () => {
  throw error;
};
const coded = (code) => Object.assign(new Error(code), { code });

test.each([
  ["a system's code", coded("ENOTDIR"), ABSENT, true],
  ["another system's code", coded("EIO"), ABSENT, false],
  ["one of our codes", new InkwellError("not_found", "Gone."), "not_found", true],
  ["another of our codes", new InkwellError("io", "Broken."), "not_found", false],
  ["a class", new SyntaxError(), [RangeError, SyntaxError], true],
  ["another class", new TypeError(), InkwellError, false],
  ["Windows' refusal without a name", coded("UNKNOWN"), isSystemError, true],
  ["a wrong argument, which is a bug", coded("ERR_INVALID_ARG_TYPE"), isSystemError, false],
  ["one of our errors, which is not the system's", new InkwellError("io", "Broken."), isSystemError, false],
])("only the expected failure is caught: %s", async (_, error, expected, isCaught) => {
  const rejected = Promise.reject(error).catch(ignoring(expected));
  if (isCaught) {
    expect(attempt(failing(error), expected)).toBeUndefined();
    expect(await rejected).toBeUndefined();
  } else {
    expect(() => attempt(failing(error), expected)).toThrow(error);
    await expect(rejected).rejects.toBe(error);
  }
});

test.each([import.meta.dir, `${import.meta.path}/below`, "with\0nul", "x".repeat(5000)])(
  "a path that cannot be read is a system error: case %#",
  (path) => expect(attempt(() => readFileSync(path), isSystemError)).toBeUndefined(),
);
