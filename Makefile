# Each target sets up .venv by itself. Pass options in ARGS, as in: make run ARGS="--port 8080"
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench lint

run: .venv/requirements.txt
	@exec $(BIN)/python manage.py serve $(ARGS)

test: .venv/requirements-dev.txt
	$(BIN)/python -m pytest $(ARGS)

bench: .venv/requirements-dev.txt
	$(BIN)/python -m tests.benchmarks $(ARGS)

lint: .venv/requirements-dev.txt
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# The copy of a requirements file records that it is installed.
.venv/%.txt: %.txt requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --requirement $<
	@cp $< $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Taxonomist needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
