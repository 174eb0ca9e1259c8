# Needs only Python 3.11+ and make. Each target builds .venv first, and again when a lock changes.
PORT ?= 8000
BIN := .venv/bin
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --no-deps

.PHONY: run demo test lint bench bench-peer soak screenshots lock

run: .venv/run.installed
	@exec $(BIN)/spektra up --port $(PORT)

demo: .venv/run.installed
	@exec $(BIN)/spektra up --port $(PORT) --demo

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses=2 $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	SPEKTRA_SECRET_KEY=unused $(BIN)/mypy

bench: .venv/dev.installed
	$(BIN)/python -m tools.bench $(ARGS)

bench-peer: .venv/dev.installed
	$(BIN)/python -m tools.bench.peer $(ARGS)

soak: .venv/dev.installed
	$(BIN)/python -m tools.soak $(ARGS)

screenshots: .venv/dev.installed
	$(BIN)/python -m tools.screenshots $(ARGS)

# After changing the dependencies in pyproject.toml; needs uv. `make lock ARGS=--upgrade` moves to newer versions.
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --custom-compile-command "make lock"
lock:
	$(COMPILE) --no-annotate --extra dev --output-file requirements/dev.txt $(ARGS)
	$(COMPILE) --no-annotate --constraint requirements/dev.txt --output-file requirements/run.txt

.venv/run.installed: requirements/run.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "Spektra needs Python 3.11 or newer. Install it, or set PYTHON=..." >&2; exit 1; }
	@echo "Installing Spektra's libraries into .venv (about a minute, once)"
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv .venv
	@$(INSTALL) --quiet --requirement requirements/run.txt --editable .
	@touch $@

.venv/dev.installed: requirements/dev.txt .venv/run.installed
	@echo "Installing the test tools into .venv"
	@$(INSTALL) --quiet --requirement requirements/dev.txt
	@touch $@
