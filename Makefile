# The front door. Each part adds its steps to these targets in a rules.mk of its own.

PREFIX ?= /usr/local
DESTDIR ?=
CARGO ?= cargo

# Tests and lints share one build of the whole workspace, in Cargo's profile `test`. All else is
# a release, of which each part builds only its own crate.
OTHER_GOALS := $(filter-out test quick check% lint% headers interfaces,$(or $(MAKECMDGOALS),all))
BUILD_PROFILE ?= $(if $(OTHER_GOALS),release,test)

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
TEST_BUILD := $(TARGET)/debug
# An installation inside the build folder, which the demo and the tests use as a user would.
STAGE := $(TARGET)/stage

# A rule that needs a crate's files in $(BUILT) has the prerequisite $(SHARED_BUILD), and begins
# with $(call build_crate,NAME). In each profile only one of the two does anything.
ifeq ($(BUILD_PROFILE),test)
BUILT := $(TEST_BUILD)
SHARED_BUILD := workspace
build_crate =
else
BUILT := $(TARGET)/release
SHARED_BUILD :=
build_crate = $(CARGO) build --locked --release -p $(1)
endif

# Cargo picks features by the packages that it is given, so a `-p` would build many crates anew.
WORKSPACE := --locked --workspace --profile test
# Cargo's list of the files that it has built.
ARTEFACTS := $(TEST_BUILD)/artefacts.json
# Most steps use one core, or wait for a browser or a download.
SIDE_BY_SIDE = --jobs=$(shell expr $$(nproc) + 1) --output-sync=target --no-print-directory

.PHONY: all build install stage demo test quick tools setup workspace clean
.PHONY: lint lint-rust rust-docs check check-rust

all: build

# A part that cannot be built adds a line to this: what is missing, and how to get it.
LEFT_OUT =
build install:
	@printf '%b' '$(subst \n ,\n,$(strip $(LEFT_OUT)))'

stage: $(SHARED_BUILD)
	$(MAKE) --assume-old=workspace install BUILD_PROFILE=$(BUILD_PROFILE) PREFIX=$(STAGE) DESTDIR=

# The parts look for their tools when make starts, so it starts again once they are there.
test: tools
	CUBE_HAS_TOOLS=1 $(MAKE) $(SIDE_BY_SIDE) BUILD_PROFILE=test check lint

quick: lint-rust
	$(CARGO) test $(WORKSPACE) --quiet --lib --bins --tests

setup: tools

workspace:
	mkdir -p $(TEST_BUILD)
	$(CARGO) build $(WORKSPACE) --lib --bins --tests --examples \
		--message-format json-render-diagnostics >$(ARTEFACTS)

lint: lint-rust rust-docs

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(WORKSPACE) --all-targets -- -D warnings

rust-docs:
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc $(WORKSPACE) --no-deps --lib --exclude cuber-c \
		--exclude cube_timers-c

check: check-rust

check-rust: stage
	CUBE_PREFIX=$(STAGE) $(CARGO) test $(WORKSPACE) --no-fail-fast

clean:
	$(CARGO) clean

include tests/rules.mk cube-explorer/rules.mk cube-cli/rules.mk cube-trace/rules.mk \
	$(wildcard bindings/*/rules.mk) bench/rules.mk packaging/rules.mk tests/interfaces/rules.mk
