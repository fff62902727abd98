# Each target installs what it needs into .venv. It takes Python 3.11 or later, and git.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install -q -c constraints.txt
# The tests start hundreds of processes, which would each compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-train test-harness lint docs bench coverage tools

run: .venv/product  ## check this project's own brain and build its site
	$(BIN)/scar check
	$(BIN)/scar build

test: tools  ## every test but those of test-train and test-harness
	$(BIN)/python -m pytest -q -n auto --dist loadfile
	$(BIN)/scar bench

coverage: tools  ## the same tests, with branch coverage
	$(BIN)/python -m pytest -q -n auto --dist loadfile --cov --cov-report term:skip-covered

test-train: .venv/tools  ## fine-tune the encoder for real
	$(INSTALL) -e '.[train]'
	$(BIN)/python -m pytest -q -m torch

test-harness: .venv/tools  ## the real coding agents, against a mock model; needs npm
	npm install --silent --prefix .venv/harnesses @anthropic-ai/claude-code @openai/codex \
	  @github/copilot @google/gemini-cli opencode-ai
	HARNESSES=.venv/harnesses $(BIN)/python -m pytest -q -m harness

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/tools  ## write the generated references again
	$(BIN)/python .ci/references.py

bench: .venv/tools  ## make bench CORPUS=a/folder/of/solutions HISTORIES="a/clone another/clone"
	$(INSTALL) -e '.[bench]'
	$(BIN)/python -m benchmarks $(CORPUS) $(addprefix --history ,$(HISTORIES)) $(OPTIONS)

tools: .venv/tools  ## the browsers, shells and hook managers that the tests drive
	sh .ci/install-tools.sh $(BIN)/python

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/tools: .venv/product
	$(INSTALL) -e '.[dev]'
	touch $@
