# The Python tools live here, with pycubexr, the independent reader that checks what we write.
VENV := $(TARGET)/venv
export CUBE_PYTHON := $(VENV)/bin/python

.PHONY: system-packages venv lint-shell lint-python check-examples

tools: system-packages
setup check-rust: venv
lint: lint-shell lint-python
check: check-examples

check-examples: workspace
	tests/examples.sh $(TEST_BUILD)/examples

system-packages:
	tests/setup.sh

venv:
	tests/venv.sh $(VENV)

lint-shell:
	shellcheck .ci/run $(shell find . \( -name target -o -name node_modules \) -prune -o -name '*.sh' -print)

lint-python: venv
	$(VENV)/bin/ruff format --check --quiet .
	$(VENV)/bin/ruff check --quiet .
	$(VENV)/bin/mypy --cache-dir $(TARGET)/mypy bench tests/interfaces bindings/python/cube_rs \
		bindings/python/backend
	$(VENV)/bin/mypy --cache-dir $(TARGET)/mypy cube-trace/tests/formats/programs/libotf2

FUZZ := $(TARGET)/fuzz
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= container anchor data deflate cubepl spec filter paje otf2 tau
HOST = $(shell rustc --print host-tuple)
COVERAGE := --cfg fuzzing -Cpasses=sancov-module $(addprefix -Cllvm-args=-sanitizer-coverage-, \
	level=4 inline-8bit-counters pc-table trace-compares)

# Naming the target keeps the flags away from build scripts.
.PHONY: fuzz
fuzz: setup
	RUSTFLAGS='$(COVERAGE)' $(CARGO) build --locked --profile test -p cube-fuzz --features libfuzzer \
		--target $(HOST) --target-dir '$(FUZZ)'
	tests/fuzz/real_inputs.sh '$(FUZZ)/inputs'
	tests/fuzz/run.sh '$(FUZZ)/$(HOST)/debug/fuzz' '$(FUZZ)' $(FUZZ_SECONDS) $(FUZZ_TARGETS)
