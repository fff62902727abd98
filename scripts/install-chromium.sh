#!/bin/sh
# Make sure that the browser tests have a Chromium: the system's, else Playwright's own.
set -eu
python=$1

for name in chromium chromium-browser google-chrome; do
  if command -v "$name" >/dev/null 2>&1; then exit 0; fi
done

if [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium fonts-liberation >/dev/null
else
  "$python" -m playwright install chromium
fi
