# `make help` lists every task. CONTRIBUTING.md says what each needs.

PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/.synced
WEB := clients/web/node_modules/.package-lock.json
PEER := benchmarks/boardgame_io/node_modules/.package-lock.json
# A spare worker keeps the cores busy while another waits for a server, a browser or a clock.
WORKERS := $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 4 --dist loadfile
NPM := npm --prefix clients/web
MVN := mvn --batch-mode --quiet --file clients/android/pom.xml
BENCHMARKS := $(or $(ONLY),inputs leads moves peer latency matches arena round_trips spectators \
	news players growth console overload soak ladder blind_spots coach)

export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/kubernetes/bin:$(PATH)

.DEFAULT_GOAL := help
.PHONY: help install run test test-all check format protos web chaos bench clean
.PHONY: check-python check-protos check-web check-android

help: ## List the tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile

install: $(VENV) ## Set up .venv from the lock file

run: $(VENV) ## Serve the game here. HOST=0.0.0.0 opens it to the home network
	@exec $(BIN)/tienlen serve $(SERVE_OPTIONS)

test: $(VENV) ## Run every test that needs no system package
	$(PYTEST) -m "not system" $(ARGS)

test-all: $(VENV) $(WEB) ## Run every test
	$(NPM) test
	$(PYTEST) $(ARGS)

check: check-python check-android check-web check-protos ## Lint and type-check every language

check-python: $(VENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 cli clients/python/tienlen libs services
	$(BIN)/lint-imports

check-protos: $(VENV)
	$(BIN)/buf lint
	for image in tests/releases/*/protos.binpb; do $(BIN)/buf breaking --against $$image || exit; done
	$(BIN)/buf format --diff --exit-code

check-web: $(WEB)
	$(NPM) run check

check-android:
	$(MVN) ktlint:check

format: $(VENV) $(WEB) ## Format every language
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/buf format --write
	$(NPM) run format
	$(MVN) ktlint:format

protos: $(VENV) $(WEB) ## Regenerate the stubs, and the references of the API, settings and rule options
	$(BIN)/python scripts/generate_python.py
	$(BIN)/python scripts/generate_reference.py
	$(BIN)/python scripts/generate_settings.py
	$(BIN)/python scripts/generate_options.py
	$(NPM) run generate
	$(MVN) --projects library generate-sources

web: $(WEB) ## Rebuild the web client and the console that the server serves
	$(NPM) run build

chaos: $(VENV) ## Play through faults on PostgreSQL. DURATION=40 is the short form
	@$(BIN)/python -m tests.chaos $(if $(DURATION),--duration $(DURATION))

bench: $(VENV) $(if $(filter peer,$(BENCHMARKS)),$(PEER)) ## Run every benchmark, which takes an hour. ONLY=moves runs one, ARGS go to each
	@for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python benchmarks/$$name.py $(ARGS) || exit; done

clean: ## Remove all that was installed or built, apart from what is committed
	rm -rf .venv .tools dist clients/web/node_modules clients/android/*/target
	rm -rf benchmarks/boardgame_io/node_modules

# Some shells export HOST as the machine's name, so only the command line can set it.
given = $(if $(filter command,$(origin $(1))),$(2) $($(1)))
SERVE_OPTIONS = $(call given,HOST,--host) $(call given,PORT,--port) $(ARGS)

$(VENV): pyproject.toml uv.lock
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"tienlen needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	@echo "Setting up .venv"
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet uv; }
	@$(BIN)/uv sync --frozen --quiet
	@touch $@

$(WEB): clients/web/package-lock.json
	$(NPM) ci --no-audit --no-fund

$(PEER): benchmarks/boardgame_io/package-lock.json
	npm --prefix benchmarks/boardgame_io ci --no-audit --no-fund
