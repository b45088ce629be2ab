PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures

run: .venv/app
	$(BIN)/tree-explorer $(FILE)

test: .venv/tools
	$(BIN)/pytest -n 2

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tools
	$(BIN)/python -m benchmarks $(GROUPS)

pictures: .venv/tools
	$(BIN)/python -m scripts.pictures

.venv/app: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/tools: .venv/app requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
