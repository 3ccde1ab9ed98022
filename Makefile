# Each target sets up what it needs in .venv. ARGS goes to the command: make demo ARGS="--port 8080"
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint

demo: $(VENV)/runtime-installed
	$(BIN)/clir demo $(ARGS)

test: $(VENV)/dev-installed
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("clir needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/runtime-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[opensearch,postgres,convert,dev]'
	@touch $@ $(VENV)/runtime-installed
