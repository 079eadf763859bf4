#!/bin/sh
# Asks the container's server for /health. A stdio server has no port, and is healthy while it runs.
set -eu

process=${1:-1}

# The value of a flag on the server's command line, else of its variable.
setting() {
  value=$(tr '\0' '\n' <"/proc/$process/cmdline" | sed -n -e "/^--$1\$/{n;p;}" -e "s/^--$1=//p" | tail -n 1)
  echo "${value:-$2}"
}

[ "$(setting transport "${INKWELL_TRANSPORT:-${ENGRAM_TRANSPORT:-stdio}}")" != stdio ] || exit 0
port=$(setting port "${INKWELL_PORT:-${ENGRAM_PORT:-8192}}")
exec curl -fsS --noproxy '*' --max-time 4 -o /dev/null "http://127.0.0.1:$port/health"
