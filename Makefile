VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
READY := .venv/ready
# Only another Python's environment is emptied, so that packages added to this one stay.
CLEAR := $(if $(wildcard .venv/lib/python$(VERSION)),,--clear)

.PHONY: demo test lint lab bench

$(READY): .python-version pyproject.toml tested-versions.txt
	@command -v $(PYTHON) > /dev/null || { echo "Install $(PYTHON), or give its path: make PYTHON=..."; exit 1; }
	$(PYTHON) -m venv $(CLEAR) .venv
	$(BIN)/python -m pip install --quiet --constraint tested-versions.txt --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/autograder demo

test: $(READY)
	$(BIN)/pytest -q -rs --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

lab: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS)

bench: $(READY)
	$(BIN)/python -m benchmark $(BENCH_FLAGS)
