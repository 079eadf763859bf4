import { memoised } from "../../base/collections.ts";

/**
 * A name that is left only in `prose` or in what is `generated` is gone from the code, and one that is left only in
 * a `test` or an example is gone from the product.
 */
export type FileKind = "code" | "config" | "test" | "prose" | "generated";

/**
 * The top of the repository, or of a package in it. Only there does a folder's name tell what it is for: further down,
 * `vendor`, `examples` or `docs` may be what the product is about.
 */
const TOP =
  "^(?:(?:.*/)?(?:packages|apps|crates)/(?:@[^/]+/)?[^/]+/|(?:services|libs|gems)/[^/]+/|(?:backend|frontend|server|client)/)?";
const atTop = (folders: string) => new RegExp(`${TOP}(?:${folders})/`, "i");

const GENERATED =
  /(?:^|\/)(?:node_modules|__snapshots__|[^/]+\.(?:dist|egg)-info)\/|[.-]min\.\w+$|[.-]lock\.(?:json|yaml)$|(?:^|\/)go\.sum$|\.(?:map|lock|lockb|snap|pyc|svg|png|jpe?g|gif|ico|webp|pdf|zip|gz|jar|woff2?|ttf|wasm|log|csv|tsv|jsonl|patch|diff|(?:db|sqlite3?)(?:-wal|-shm|-journal)?)$/i;
const COPIED_AT_TOP = atTop("vendor|third_party");
/** Anywhere: among a site's assets, or laid out as Go, Bundler or Composer do it. */
const COPIED =
  /(?:^|\/)(?:(?:assets|static|public|wwwroot)\/(?:.*\/)?(?:vendor|third_party|dist)\/|vendor\/(?:[\w-]+\.[a-z]+\/|bundle\/|composer\/|[^/]+\/[^/]+\/src\/))/;
/** A Django app may be called anything. */
const DJANGO_APP = /^[^/]+\/(?:models|views|urls|admin|apps|forms|serializers)\.py$/;
/** What a build leaves in `dist`, unless that is below a source folder. */
const BUILT =
  /^(?!(?:.*\/)?(?:src|lib|internal|pkg)\/(?:.*\/)?dist\/|app\/.+\/dist\/)(?:.*\/)?dist\/(?!.*(?:\.(?:go|rs|py|rb|java|kt|cs|c|cpp)|(?<!\.d)\.tsx?)$)/;
const PROSE =
  /\.(?:mdx?|mdc|markdown|rst|adoc|org)$|(?<!requirements[^/]*|CMakeLists)\.txt$|(?:^|\/)(?:CHANGE(?:S|LOG)|HISTORY|NEWS|README|LICEN[CS]E|AUTHORS)$/;
const DOCS_AT_TOP = atTop("docs?");
const TEST =
  /^(?!(?:.*\/)?src\/main\/)(?:.*\/)?(?:tests?|__tests__|e2e|testdata)\/|(?:^|\/)test_[^/]+$|[._-]tests?\.\w+$|[._-]spec\.(?!(?:go|rs|py|json|ya?ml)$)\w+$/i;
const TEST_AT_TOP = atTop("specs?|fixtures|examples?|benchmarks?");
const CONFIG =
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|tfvars|mk|xml|props|\w+proj)$|(?:^|\/)(?:\.env[^/]*|\.\w+rc|\.\w+-versions?|go\.mod|Makefile|[Jj]ustfile|Procfile)$/;

// Every tree of a repository asks about nearly the same paths.
export const kindOf = memoised((path): FileKind => {
  if (GENERATED.test(path) || COPIED.test(path) || BUILT.test(path)) return "generated";
  if (DJANGO_APP.test(path) && !TEST.test(path)) return "code";
  if (COPIED_AT_TOP.test(path)) return "generated";
  if (PROSE.test(path) || (DOCS_AT_TOP.test(path) && !path.endsWith(".go"))) return "prose";
  if (TEST.test(path) || TEST_AT_TOP.test(path)) return "test";
  return CONFIG.test(path) ? "config" : "code";
});
