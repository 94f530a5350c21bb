# The explorer's page. It is built before the `cube` program, which embeds it.

WEB := cube-explorer/web
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json
WEB_SOURCES := $(shell find $(WEB)/src) $(WEB)/index.html $(wildcard $(WEB)/vite.*.ts)

$(WEB_PACKAGES): $(WEB)/package-lock.json
	cd $(WEB) && npm ci --no-audit --no-fund

$(WEB)/dist/index.html: $(WEB_PACKAGES) $(WEB_SOURCES)
	cd $(WEB) && npm run --silent build

WASM_TOOLCHAIN := $(TARGET)/wasm-toolchain
# A folder of its own, since the compiler may be another.
WASM_CARGO = PATH="$(WASM_TOOLCHAIN)/bin:$$PATH" CARGO_TARGET_DIR='$(TARGET)/wasm' \
	RUSTFLAGS=-Ctarget-feature=+simd128 $(CARGO)
WASM_FLAGS := --locked -p cube-wasm --target wasm32-unknown-unknown
WASM_BUILT := $(TARGET)/wasm/wasm32-unknown-unknown/wasm/cube_wasm.wasm

.PHONY: page engine wasm-toolchain has-node lint-web lint-wasm check-web
wasm-toolchain:
	cube-explorer/wasm/toolchain.sh install '$(WASM_TOOLCHAIN)'

HAS_WASM = cube-explorer/wasm/toolchain.sh check '$(WASM_TOOLCHAIN)'
NO_WASM := LEFT OUT: `cube view --export`. It needs the Rust target wasm32-unknown-unknown. \
	Install rustup or micromamba, and run make again.\n
NO_NODE := LEFT OUT: `cube view`, the explorer. Install Node.js 20.19 or later with npm, and run \
	make again.\n

# Without the toolchain, all else is still built.
engine:
	cube-explorer/wasm/toolchain.sh install '$(WASM_TOOLCHAIN)' || true
	if $(HAS_WASM); then \
		$(WASM_CARGO) build --profile wasm $(WASM_FLAGS) && \
		{ cmp -s '$(WASM_BUILT)' $(WEB)/engine.wasm || cp '$(WASM_BUILT)' $(WEB)/engine.wasm; }; \
	else rm -f $(WEB)/engine.wasm; fi

ifeq ($(shell $(WEB)/has-node.sh && echo yes),yes)
page: $(WEB)/dist/index.html engine
# These compile the crate that embeds the page, whose files are gone while it is being built.
lint-rust rust-docs: $(WEB)/dist/index.html
LEFT_OUT += $(shell $(HAS_WASM) || printf %s '$(NO_WASM)')
else
page:
	@printf '%b' '$(NO_NODE)'
LEFT_OUT += $(NO_NODE)
endif

workspace: page
tools: has-node wasm-toolchain
lint: lint-web lint-wasm
check: check-web

setup: page

has-node:
	@$(WEB)/has-node.sh || { echo 'The tests need Node.js 20.19 or later with npm.'; exit 1; }

# Generates the page's types from those in cube-explorer/src/protocol.
.PHONY: protocol
protocol: $(WEB_PACKAGES)
	CUBE_RECORD=1 $(CARGO) test $(WORKSPACE) --quiet --lib protocol::typescript

lint-web: $(WEB_PACKAGES)
	cd $(WEB) && npm run --silent lint

lint-wasm:
	$(WASM_CARGO) clippy --profile wasm $(WASM_FLAGS) -- -D warnings

check-web: stage python
	cd $(WEB) && CUBE_PROGRAM=$(STAGE)/bin/cube npm test --silent
