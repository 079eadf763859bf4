# shellcheck shell=bash
# The browser that the dashboard's tests drive.
if ! command -v chromium-headless-shell >/dev/null && command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium-headless-shell fonts-liberation; } >/dev/null ||
    echo "Chromium could not be installed; the dashboard's browser tests need it." >&2
fi
