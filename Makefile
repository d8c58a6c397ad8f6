# Each target makes .venv if it has to, and installs again only when pyproject.toml changes.
PYTHON ?= python3
BIN := .venv/bin
# The tests start many servers, each of which would compile every module if no bytecode were written.
# Files run in order, so the slow tests/browser comes first and each worker opens one browser for it.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder
# These take under ten minutes. The longer ones are classroom, homework, scaling, large, waiting and features.
# classroom ends with room, which can also be run alone.
BENCHMARKS := growing ensembles pruning folds using reading starting stepping drawing

.PHONY: run test test-long test-programs lint bench screenshots

run: .venv/.app
	$(BIN)/dtree serve $(ARGS)

test: .venv/.dev
	@scripts/setup.sh browser $(BIN)/python
	$(BIN)/dtree compile
	$(PYTEST) -m "not long" $(ARGS)

# Random walks through the app, heavy loads, and every view in turn.
test-long: .venv/.dev
	@scripts/setup.sh browser $(BIN)/python
	$(BIN)/dtree compile
	$(PYTEST) -m long $(ARGS)

# Against nginx, Weka, rpart, PostgreSQL, MariaDB, Firefox and WebKit, from Debian's packages.
test-programs: .venv/.dev
	@scripts/setup.sh programs
	@scripts/setup.sh browser $(BIN)/python
	$(BIN)/dtree compile
	$(PYTEST) tests/programs $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	@scripts/setup.sh browser $(BIN)/python
	$(BIN)/dtree compile
	@status=0; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python -m benchmarks.$$name $(ARGS) || status=1; \
	done; exit $$status

screenshots: .venv/.dev
	@scripts/setup.sh browser $(BIN)/python
	$(BIN)/python -m docs.screenshots

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12"; exit 1; }
	@scripts/setup.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev]'
	@touch .venv/.app $@

.venv/.bench: .venv/.dev
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev,bench]'
	@touch $@
