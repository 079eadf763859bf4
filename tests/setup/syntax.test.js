import { expect, test } from "bun:test";
import { join } from "node:path";
import { ConfigFile } from "../../src/setup/config-file.ts";
import { removeServer, setServer } from "../../src/setup/server-entry.ts";
import { folderOf } from "../support/transfer.js";

const ENTRY = { command: 'C:\\my "tools"\\inkwell', args: ["--x", "é"] };
const comments = (text) => text.match(/(?:#|\/\/|\/\*) c\d/g) ?? [];

const JSON_FORMS = [
  "",
  "// c1",
  "{}",
  '{"a":1}',
  '{"s":{/* c1 */}}',
  '{"s":{"a":{}, // c1\n},}',
  '{"s":{"inkwell":{"url":"u"} /* c1 */, // c2\n"b":{}}}',
  '{\r\n "s": {\r\n  "a": {} // c1\r\n  , /* c2 */ "inkwell": {"command": "x"} // c3\r\n }\r\n}',
  '{"s":{"a":{}},"s":{"b":{}},"big":12345678901234567890}',
];
const TOML_FORMS = [
  "",
  "a = 1 # c1",
  '[s]\r\nother = { command = "o" } # c1\r\n',
  's = { other = { command = "o" } } # c1\n',
  's.other.command = "o"\n[t]\nx = 1 # c1\n',
  '[s]\ninkwell = { url = "u", keep = 1 } # c1\n',
  '[s]\ninkwell.url = "u"\ninkwell.keep = 1\n# c1\n[t]\n',
  '[s."inkwell"] # c1\nurl = "u"\n\n[s.inkwell.http_headers]\na = "b"\n\n# c2\n[t]\nx = """\n[s.inkwell]\n"""\n',
  '[s.inkwell]\ncommand = "old" # c1\nargs = [\n  "a",\n]\n[s.inkwell.env]\nMINE = "1"',
];

// Bun's own parsers are the independent readers here.
test.each([...JSON_FORMS.map((text) => ["a.json", text]), ...TOML_FORMS.map((text) => ["a.toml", text])])(
  "%s %j takes the entry and gives it up, with its comments and other values",
  async (name, original) => {
    const path = join(folderOf({ [name]: original }), name);
    const parse = (text) =>
      name === "a.toml" ? Bun.TOML.parse(text) : text.includes("{") ? Bun.JSONC.parse(text) : {};
    const others = ({ s: { inkwell: _, ...s } = {}, ...rest }) => ({ ...rest, s });
    const after = async (change) => {
      const file = await ConfigFile.open(path);
      change(file, "s", ENTRY);
      file.save();
      const text = await Bun.file(path).text();
      expect(comments(text)).toEqual(comments(original));
      expect(others(parse(text))).toEqual(others(parse(original)));
      return parse(text).s?.inkwell;
    };
    const entry = await after(setServer);
    expect(entry).toMatchObject(ENTRY);
    expect(entry.url).toBeUndefined();
    expect(await after(removeServer)).toBeUndefined();
  },
);
