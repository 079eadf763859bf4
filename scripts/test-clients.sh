#!/usr/bin/env bash
# Installs every client that runs without an account, and tests Inkwell inside each against a mock model.
# Arguments go to `bun test`, such as `-t copilot`.
set -euo pipefail
cd "$(dirname "$0")/.."

unset INKWELL_TEST_CLIENTS
# shellcheck source=/dev/null
. .ci/install-agents.sh
: "${INKWELL_TEST_CLIENTS:?}"

# Each has a folder of its own, since both OpenCodes have a program called `opencode`. The first one wins.
for package in @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5 @opencode/cli@2.2.5; do
  prefix="${TMPDIR:-/tmp}/inkwell-client-${package//[@\/]/-}"
  if [ ! -e "$prefix/installed" ]; then
    npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund "$package"
    # OpenCode's script puts its executable in place, and starts it once.
    script="$prefix/node_modules/${package%@*}/postinstall.mjs"
    if [ -e "$script" ]; then HOME="$prefix" node "$script"; fi
    touch "$prefix/installed"
  fi
  INKWELL_TEST_CLIENTS+=":$prefix/node_modules/.bin"
done

# A test skips if its client is missing, which here would hide a failure.
for program in claude codex gemini copilot opencode opencode2; do
  PATH="$INKWELL_TEST_CLIENTS" command -v "$program" >/dev/null || { echo "$program was not installed." >&2; exit 1; }
done

npm run -s build
npx bun test --timeout 120000 "$@" \
  tests/hooks/real-agents.test.js tests/past/clients-real.test.js tests/setup/real-clients.test.js
