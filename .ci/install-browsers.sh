#!/bin/sh
# Install the browsers that the tests drive. Chromium is the system's, else Playwright's own.
# Firefox is Debian's firefox-esr; on another system its tests are skipped.
set -eu
python=$1

has() { command -v "$1" >/dev/null 2>&1; }
has_chromium() { has chromium || has chromium-browser; }

if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  missing=
  has_chromium || missing=chromium
  has firefox-esr || missing="$missing firefox-esr"
  if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      $missing fonts-liberation >/dev/null
  fi
fi

has_chromium || "$python" -m playwright install chromium
