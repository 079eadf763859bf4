// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings hold code
import { expect, test } from "bun:test";
import { codeOf, excerptsOf, kindOf, Source, tokenise } from "../../src/code/source/index.ts";

const sourceOf = (path, text) => new Source(path, Buffer.from(text));

// In each, `kept` is outside comments and `hidden` is inside one.
test.each([
  ["a.js", "const a = /[/*]/;\nkept() // hidden"],
  ["a.js", "a.replace(/\\/*/, b); kept() /* hidden */"],
  ["a.js", "a.split(/[\"'`]/); kept() // hidden `'\""],
  ["a.js", "return /* hidden */ /[//]/.test(kept)"],
  ["a.js", "if (a) /[/*]/.test(b); kept() // hidden"],
  ["a.js", "n = a / b; kept = c / 2 // hidden"],
  ["a.js", "n = i++ / kept // hidden"],
  ["a.ts", "n = a! / kept // hidden"],
  ["a.js", "a = `${b ? `/*` : '`'} // ${kept /* hidden */}`"],
  ["a.js", "a = { b://hidden\nkept }"],
  ["a.jsx", "a = <p>Don't go {/* hidden */} // or it's {kept}</p>"],
  ["a.tsx", "a = <><Glob of='/*' />src/** and /* match</>\nkept() // hidden"],
  ["a.tsx", "f = <T,>(a: T) => kept // hidden"],
  ["a.tsx", "type F = <T>(a: T) => kept // hidden"],
  ["a.ts", "a = <Item>kept // hidden"],
  ["a.vue", "<p>It's /* here</p><!-- hidden -->\n<script>a = /[/*]/; kept() // hidden\n</script>"],
  ["a.rs", "fn kept<'a>(a: &'a str) -> &'a str { // hidden, isn't it"],
  ["a.rs", 'let a = \'"\'; kept(); // "hidden"'],
  ["a.rs", 'let a = r#"a " /* b"#; kept(r"\\"); // hidden "'],
  ["a.rs", 'let a = "one\n/* two"; /* a /* b */ hidden */ kept()'],
  ["a.go", "a := `C:\\`\nkept(`/*`) // hidden"],
  ["A.java", 'a = """\n  glob /* " \n  """; kept(); // hidden'],
  ["A.kt", 'val a = """\n /* \\"""; kept("${b("//")}") // hidden'],
  ["A.cs", 'a = @"C:\\"; kept(@"""\n/*"); // hidden'],
  ["A.cs", 'a = """\n /* \n"""; kept(); // hidden'],
  ["a.cpp", 'a = R"x( " /* )x"; kept(1\'000); // hidden\''],
  ["a.css", "a { background: url(//cdn/*.png); color: kept } /* hidden */"],
  ["a.py", "kept=1#hidden"],
  ["a.py", 'def a():\n    """hidden"""\n    return [\n        """kept""",\n    ]'],
  ["a.rb", "a = b =~ / #'/ && kept#hidden'"],
  ["a.rb", 'a = "#{b["c"]} # #{kept}" # hidden'],
  ["a.rb", "a = %w[it's #b] + kept # hidden"],
  ["a.rb", "a = <<~SQL # hidden\n  # kept, isn't it\nSQL\n=begin\nhidden\n=end"],
  ["a.sh", "rm -r build/* /*.tmp; echo ${#kept} # hidden"],
  ["a.sh", "cat <<-'END' # hidden\n\t# kept, isn't it\n\tEND\necho # hidden'"],
  ["a.sh", 'echo $((a << b)) \'C:\\\' "$(echo " # ")" kept # hidden'],
  ["Dockerfile.dev", "COPY /* kept/ # hidden"],
  ["a.service", "ExecStart=/bin/rm /*.tmp\nUser=kept"],
  ["a.yml", "kept: it's on # hidden, isn't it"],
  ["a.yml", "a: 'it''s # kept' # hidden"],
  ["a.toml", 'a = """\n# kept\n""" # hidden'],
])("%s: the comments of %j", (path, text) => {
  const { code } = sourceOf(path, text);
  expect(code.match(/kept|hidden/g)).toEqual(["kept"]);
  expect(code).toHaveLength(text.length);
  const outside = tokenise(path, text).filter(({ within }) => within !== "comment");
  expect(outside.map((token) => token.text).join("")).toBe(code.replace(/\s/g, ""));
});

test.each([
  ["a.js", "function ", "target(a) {\n  return /[({]/.test(a);\n}"],
  ["a.js", "function ", "target(a) {\n  return `\n}${a}\n`;\n}"],
  ["a.jsx", "function ", "target() {\n  return <p>1) It's {f('a')}</p>;\n}"],
  ["a.rs", "fn ", "target<'a>(a: &'a str) {\n    b('{')\n}"],
  ["a.py", "def ", 'target():\n    a = """\n(text\n"""\n    return a'],
  ["a.sh", "", "target() {\n  cat <<END\n1) one\nEND\n}"],
])("%s: a bracket in text neither ends nor prolongs %j%j", (path, lead, code) => {
  const source = sourceOf(path, `${lead}${code}\nother()\n`);
  expect(excerptsOf(source, { ref: "target", kind: "name" }).map(codeOf)).toEqual([code]);
});

test.each(
  Object.entries({
    code: `src/vendor/fees.js app/models/vendor/fee.rb shop/vendor/fees.py vendor/models.py packages/vendor/src/a.ts
      src/third_party/stripe.ts src/dist/normal.js stats/dist/normal.go src/main/java/com/example/App.java
      src/main/java/acme/test/Exam.java src/examples/list.ts internal/spec/parse.go packages/test-utils/index.ts
      lib/benchmarks/index.rb src/fixtures/match.ts league/fixtures/match.py apps/docs/app/page.tsx
      editor/docs/store.py api/pod_spec.go`,
    generated: `vendor/jquery.js vendor/github.com/a/b/c.go tools/vendor/golang.org/x/a.go backend/vendor/a/b/c.php
      third_party/zlib/a.c app/assets/vendor/a.js public/dist/a.js dist/a.js dist/a.d.ts packages/a/dist/a.js
      web/dist/a.js src/node_modules/a/b.js`,
    test: `tests/a.py src/test/java/com/example/A.java src/__tests__/fixtures/a.ts spec/support/a.rb examples/a.js
      crates/a/examples/b.rs src/a.spec.ts pkg/a_test.go lib/a_spec.rb tests/models.py`,
    prose: "docs/conf.py packages/a/docs/b.js src/docs/a.md",
  }).flatMap(([kind, paths]) => paths.split(/\s+/).map((path) => [path, kind])),
)("%s is %s", (path, kind) => {
  expect(kindOf(path)).toBe(kind);
});
