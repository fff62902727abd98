#!/bin/sh
# Install the outside programs that the tests drive: install-tools.sh PYTHON
set -eu
python=$1
bin=$("$python" -c 'import sysconfig; print(sysconfig.get_path("scripts"))')

has() { command -v "$1" >/dev/null 2>&1; }
has_chromium() { has chromium || has chromium-browser; }

if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  missing=
  has_chromium || missing="chromium fonts-liberation"
  for name in firefox-esr git-lfs zsh; do
    has $name || missing="$missing $name"
  done
  if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
  fi
fi

has_chromium || "$python" -m playwright install chromium

if has micromamba && [ ! -e "$bin/actionlint" ]; then
  micromamba create -q -y -p "$bin/../conda" -c conda-forge powershell actionlint
  ln -sf ../conda/powershell/pwsh ../conda/bin/actionlint "$bin"
fi

# lefthook's own install script would write git hooks.
if has npm && [ ! -d node_modules ]; then
  npm install --silent --no-save --no-package-lock --ignore-scripts --prefix . \
    axe-core@4.14.1 husky@9.1.7 lefthook@2.3.3
fi
