# The Python tools live here, with pycubexr, the independent reader that checks what we write.
VENV := $(TARGET)/venv
export CUBE_PYTHON := $(VENV)/bin/python

setup::
	tests/setup.sh $(VENV)

lint::
	shellcheck .ci/run $(shell find . -name '*.sh' -not -path './target/*' -not -path '*/node_modules/*')
	$(VENV)/bin/ruff format --check --quiet .
	$(VENV)/bin/ruff check --quiet .

FUZZ := $(TARGET)/fuzz
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= container anchor data cubepl spec filter paje otf2
HOST = $(shell rustc --print host-tuple)
COVERAGE := --cfg fuzzing -Cpasses=sancov-module $(addprefix -Cllvm-args=-sanitizer-coverage-, \
	level=4 inline-8bit-counters pc-table trace-compares)

# Naming the target keeps the flags away from build scripts.
.PHONY: fuzz
fuzz:
	RUSTFLAGS='$(COVERAGE)' $(CARGO) build --locked --profile test -p cube-fuzz --features libfuzzer \
		--target $(HOST) --target-dir '$(FUZZ)'
	tests/fuzz/run.sh '$(FUZZ)/$(HOST)/debug/fuzz' '$(FUZZ)' $(FUZZ_SECONDS) $(FUZZ_TARGETS)
