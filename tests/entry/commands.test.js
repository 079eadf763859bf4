import { expect, test } from "bun:test";
import { commandTest, faultOfPattern } from "../../src/entry/commands.ts";

test.each([
  "npm install",
  "npm   install left-pad --save",
  "cd web && npm install",
  "git pull; npm install || true",
  "yes | npm install 2>&1 | tail",
  "CI=1 NODE_ENV=test npm install",
  "(cd web && npm install) &",
  'echo "$(npm install)"',
  "if [ -f package.json ]; then npm install; fi",
  "for d in a b; do\n  npm \\\n install $d\ndone",
  "'npm' \"install\"",
  "/usr/local/bin/npm install",
  "sudo -u web env CI=1 timeout 60 npm install",
  "time npm install",
  "npm --prefix web install",
  "npm --silent install",
  "ls | xargs -n 1 npm install",
  "bash -lc 'cd web && npm install'",
  "npm install-ci-test",
  "npm install 'never closed",
])("%j runs npm install", (line) => expect(commandTest(line)("npm install*")).toBe(true));

test.each([
  "pnpm install",
  "npm installer",
  "npm uninstall left-pad",
  "npm run install",
  'git commit -m "npm install is banned"',
  "git commit -m 'stop && npm install'",
  "echo npm install",
  "grep -r 'npm install' .",
  "ls # && npm install",
  "cat > notes.md <<EOF\nnpm install\nEOF",
  "git commit -m \"$(cat <<'EOF'\nnpm install\nEOF\n)\"",
  "command -v npm install",
  "",
])("%j does not", (line) => expect(commandTest(line)("npm install*")).toBe(false));

test.each([
  ["npm test", "npm test", true],
  ["npm test", "npm test -- --watch", false],
  ["npm test *", "npm test", true],
  ["git push*--force*", "git push origin main --force-with-lease", true],
  ["git * --force*", 'git commit -m "never --force"', false],
  ["*migrate*", "bin/rails db:migrate", true],
  ["*migrate*", 'git commit -m "migrate the rest"', false],
  ["*npm install*", "pnpm install", false],
  ["git push*--force*", "git -C web --no-pager push --force", true],
  ["./scripts/deploy.sh*", "bash -e scripts/deploy.sh prod", true],
  ["pip install*", "uv run python3 -m pip install x", true],
  ["rm*", "rmdir build", false],
  ["scripts/deploy*.sh*", "./scripts/deploy_all.sh prod", true],
  ['psql * "DROP TABLE*"', "psql -c 'DROP TABLE users'", true],
])("%j against %j: %j", (pattern, line, expected) => expect(commandTest(line)(pattern)).toBe(expected));

test.each(["*", "* *", "**", "*e*", "* -f*", "g*", "env *", "Bash(npm ci:*)", "npm ci && npm test"])(
  "%j is no pattern",
  (pattern) => {
    expect(faultOfPattern(pattern)).toBeString();
    expect(commandTest("env npm ci -f")(pattern)).toBe(false);
  },
);

test("many stars do not make a long command slow", () => {
  expect(commandTest("a".repeat(50_000))("aa*a*a*a*a*a*a*a*b")).toBe(false);
});
