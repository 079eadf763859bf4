import { memoised } from "../../base/collections.ts";

/**
 * A name that is left only in `prose` or in what is `generated` is gone from the code, and one that is left only in
 * a `test` or an example is gone from the product.
 */
export type FileKind = "code" | "config" | "test" | "prose" | "generated";

const GENERATED =
  /(?:^|\/)(?:node_modules|vendor|third_party|dist|__snapshots__|[^/]+\.(?:dist|egg)-info)\/|[.-]min\.\w+$|[.-]lock\.(?:json|yaml)$|(?:^|\/)go\.sum$|\.(?:map|lock|lockb|snap|pyc|svg|png|jpe?g|gif|ico|webp|pdf|zip|gz|jar|woff2?|ttf|wasm|log|csv|tsv|jsonl|patch|diff|(?:db|sqlite3?)(?:-wal|-shm|-journal)?)$/i;
const PROSE =
  /\.(?:mdx?|mdc|markdown|rst|adoc|org)$|(?<!requirements[^/]*|CMakeLists)\.txt$|(?:^|\/)(?:CHANGE(?:S|LOG)|HISTORY|NEWS|README|LICEN[CS]E|AUTHORS)$/;
const DOCS_FOLDER = /(?:^|\/)docs?\//;
/** A folder of that name is part of the product below a source folder, or as a Go package. */
const CODE_ABOUT_DOCS = /(?:^|\/)(?:src|lib|app)\/(?:.*\/)?docs?\/|\.go$/;
const TEST =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|fixtures|testdata|examples?|benchmarks?)\/|(?:^|\/)test_[^/]+$|[._-](?:tests?|spec)\.\w+$/i;
const CONFIG =
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|tfvars|mk|xml|props|\w+proj)$|(?:^|\/)(?:\.env[^/]*|\.\w+rc|\.\w+-versions?|go\.mod|Makefile|[Jj]ustfile|Procfile)$/;

// Every tree of a repository asks about nearly the same paths.
export const kindOf = memoised((path): FileKind => {
  if (GENERATED.test(path)) return "generated";
  if (PROSE.test(path) || (DOCS_FOLDER.test(path) && !CODE_ABOUT_DOCS.test(path))) return "prose";
  if (TEST.test(path)) return "test";
  return CONFIG.test(path) ? "config" : "code";
});
