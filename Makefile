PYTHON ?= python3
PORT ?= 7463
BIN := .venv/bin

.PHONY: run test test-hosts lint bench

run: .venv/.run
	$(BIN)/mindyou serve --port $(PORT)

# Many tests wait on other processes, so three workers keep even two cores busy.
test: .venv/.dev
	$(BIN)/pytest -n 3 --dist worksteal

# Installs pinned copies of seven agent programs under .hosts/, and needs npm, curl, tmux and Linux namespaces.
test-hosts: .venv/.dev
	$(BIN)/python -m tests.support.hosts.install claude-code codex gemini hermes dsh codebuddy opencode
	$(BIN)/pytest -m "" tests/acceptance/hosts

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Runs them all, or some: make bench TOPICS="hook firing"
bench: .venv/.dev
	$(BIN)/python -m benchmarks $(TOPICS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("mindyou needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.run
