PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
UV_VERSION := 0.14.1
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test test-slow bench lint lock

repro: .venv/installed
	.venv/bin/dvc config --local core.no_scm $(if $(wildcard .git),false,true)
	.venv/bin/dvc repro $(STAGES)

test: .venv/installed
	.venv/bin/pytest --numprocesses=2 --dist=loadgroup

test-slow: .venv/installed
	.venv/bin/pytest -m slow

bench: .venv/installed
	$(if $(CORPORA),,$(error give the corpora of the small profile: make bench CORPORA=DIR))
	.venv/bin/python benchmarks/throughput.py "$(CORPORA)/LibriSpeech"
	.venv/bin/python benchmarks/synthesis.py "$(CORPORA)/LibriSpeech" "$(CORPORA)/noise" "$(CORPORA)/rir" --parts peer
	.venv/bin/python benchmarks/training.py "$(CORPORA)/BRSpeechMOS" --parts speed damos
	.venv/bin/python benchmarks/dnsmos.py "$(CORPORA)/LibriSpeech" "$(CORPORA)/TCD-VOIP"

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

lock: .venv/bin/uv
	.venv/bin/uv pip compile pyproject.toml --extra dev --universal --upgrade \
		--python-version $(PYTHON_VERSION) --no-header --no-annotate --quiet --output-file requirements.lock

.venv/bin/uv:
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv==$(UV_VERSION)

.venv/installed: requirements.lock pyproject.toml | .venv/bin/uv
	.venv/bin/uv pip install --quiet --python .venv/bin/python --compile-bytecode \
		--requirement requirements.lock --editable .
	touch $@
