PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark gpu

demo: .venv/installed
	$(BIN)/python -m semparse.run +exp=geo880_lvp

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/python -m experiments.benchmark

# With your own CUDA build of PyTorch, so not in .venv.
gpu:
	$(PYTHON) -c "from semparse.parser.device import resolve_device; resolve_device('cuda')"
	$(PYTHON) -m pytest -m gpu tests/hybrid tests/parser/test_devices.py tests/scoring
	$(PYTHON) -m experiments.benchmark gpu

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
