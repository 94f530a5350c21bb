# The explorer's page. It is built before the `cube` program, which embeds it.

WEB := cube-explorer/web
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json
WEB_SOURCES := $(shell find $(WEB)/src) $(WEB)/index.html $(wildcard $(WEB)/vite.*.ts)

$(WEB_PACKAGES): $(WEB)/package-lock.json
	cd $(WEB) && npm ci

$(WEB)/dist/index.html: $(WEB_PACKAGES) $(WEB_SOURCES)
	cd $(WEB) && npm run --silent build

WASM_TOOLCHAIN := $(TARGET)/wasm-toolchain
# A folder of its own, since the compiler may be another.
WASM_CARGO = PATH="$(WASM_TOOLCHAIN)/bin:$$PATH" CARGO_TARGET_DIR='$(TARGET)/wasm' $(CARGO)
WASM_FLAGS := --locked -p cube-wasm --target wasm32-unknown-unknown
WASM_BUILT := $(TARGET)/wasm/wasm32-unknown-unknown/wasm/cube_wasm.wasm

.PHONY: page engine wasm-toolchain
wasm-toolchain:
	cube-explorer/wasm/toolchain.sh install '$(WASM_TOOLCHAIN)'

ifeq ($(shell cube-explorer/wasm/toolchain.sh check '$(WASM_TOOLCHAIN)' && echo yes),yes)
engine:
	$(WASM_CARGO) build --profile wasm $(WASM_FLAGS)
	cmp -s '$(WASM_BUILT)' $(WEB)/engine.wasm || cp '$(WASM_BUILT)' $(WEB)/engine.wasm
else
engine:
	rm -f $(WEB)/engine.wasm
	@echo 'No WebAssembly target: building without `cube view --export`. See `make wasm-toolchain`.'
endif

ifeq ($(shell $(WEB)/has-node.sh && echo yes),yes)
page: $(WEB)/dist/index.html engine
else
page:
	@echo 'No Node.js 20.19 or later with npm: building without the page of `cube view`.'
endif

cube-program: page

setup::
	@$(WEB)/has-node.sh || { echo 'The tests need Node.js 20.19 or later with npm.'; exit 1; }
	$(MAKE) wasm-toolchain
	$(MAKE) page

lint:: $(WEB_PACKAGES)
	cd $(WEB) && npm run --silent lint
	$(WASM_CARGO) clippy $(WASM_FLAGS) -- -D warnings

check:: stage python
	cd $(WEB) && CUBE_PROGRAM=$(STAGE)/bin/cube npm test --silent
