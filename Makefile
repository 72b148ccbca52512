PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-hosts lint bench screenshots translations

demo: $(VENV)/.app
	$(BIN)/loresift --demo

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --ignore tests/hosts

test-hosts: $(VENV)/.dev $(VENV)/.hosts
	$(BIN)/pytest tests/hosts

bench: $(VENV)/.dev
	PYTHONPATH=tests $(BIN)/python -m bench $(ARGS)

screenshots: $(VENV)/.dev
	$(BIN)/python tests/screenshots.py

translations: $(VENV)/.dev
	$(BIN)/python tests/translations.py

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q core tui
	touch $@

# One stamp for each extra of pyproject.toml.
$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	$(BIN)/python -m compileall -q core tui
	touch $@
