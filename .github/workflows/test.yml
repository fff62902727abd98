name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -c constraints.txt -e '.[dev]'
      - run: sh .ci/install-tools.sh python
      - run: ruff check . && ruff format --check . && mypy
        if: runner.os == 'Linux' && matrix.python == '3.11'
      - run: python -m pytest -q -n auto --dist loadfile
        env:
          # Any other missing program fails its tests.
          OPTIONAL_TOOLS: actionlint firefox-esr ${{ runner.os != 'macOS' && 'zsh' || '' }}
      - run: scar check && scar bench && scar build
