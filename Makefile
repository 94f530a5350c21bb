# The front door. Each part adds its steps to these targets in a rules.mk of its own.

PREFIX ?= /usr/local
DESTDIR ?=
CARGO ?= cargo

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
RELEASE := $(TARGET)/release
# An installation inside the build folder, which the demo and the tests use as a user would.
STAGE := $(TARGET)/stage

.PHONY: all build install stage demo test setup lint rust-docs check clean
.NOTPARALLEL:

all: build

build install demo setup::

stage:
	$(MAKE) install PREFIX=$(STAGE) DESTDIR=

test: setup lint check

lint:: rust-docs
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings

rust-docs:
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --workspace --no-deps --lib --exclude cuber-c \
		--exclude cube_timers-c

check:: stage
	CUBE_PREFIX=$(STAGE) $(CARGO) test --locked --workspace

clean:
	$(CARGO) clean

include $(wildcard tests/rules.mk cube-explorer/rules.mk cube-cli/rules.mk cube-trace/rules.mk bindings/*/rules.mk bench/rules.mk packaging/rules.mk \
	tests/interfaces/rules.mk)
