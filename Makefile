PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
EXTRAS := dev,$(shell nvidia-smi -L >/dev/null 2>&1 && echo gpu || echo cpu)

.PHONY: demo test test-first-half test-second-half lint install weights

demo: $(READY)
	@$(BIN)/qa-ray summarize examples/ferry.txt

# Much of the time goes on starting processes, on one core, so two halves run side by side.
FIRST_HALF := tests/test_train_command.py tests/test_training.py tests/test_networks.py \
	tests/test_fairness.py tests/test_bundles.py

test: $(READY)
	@$(MAKE) --no-print-directory -j2 --keep-going test-first-half test-second-half

test-first-half: $(READY)
	$(BIN)/pytest -q $(FIRST_HALF)

test-second-half: $(READY)
	$(BIN)/pytest -q $(addprefix --ignore=,$(FIRST_HALF))

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(READY)

# On Linux, torch comes with gigabytes of CUDA unless its CPU build is asked for.
$(READY): pyproject.toml .python-version
	$(PYTHON) -m venv $(VENV)
ifeq ($(shell uname -s) $(EXTRAS),Linux dev,cpu)
	$(BIN)/pip --isolated install --quiet --retries 1 --no-deps torch --index-url https://download.pytorch.org/whl/cpu \
		|| echo "torch's CPU build is out of reach, so the usual one is installed."
endif
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	@touch $@

# make weights DATA=folder: remakes the shipped models in runs/. docs/training.md says what DATA holds.
weights: runs/attention runs/embedder runs/reader runs/writer

runs/attention: | $(READY)
	$(BIN)/qa-ray train attention --from-base --data $(DATA)/digests/train.jsonl.gz --output $@

runs/embedder: | $(READY)
	$(BIN)/qa-ray train embeddings --from-base --data $(DATA)/digests/train.jsonl.gz --output $@

runs/reader: | $(READY)
	$(BIN)/qa-ray train answers --from-base --data $(DATA)/digests/train.jsonl.gz --output $@

runs/writer: | $(READY)
	$(BIN)/qa-ray train questions --from-base --data $(DATA)/digests/train.jsonl.gz \
		--data $(DATA)/news/headlines-train.jsonl.gz --output $@ --max-steps 1200
