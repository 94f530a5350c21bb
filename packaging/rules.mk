# The module file, the crates as packages, and the trial of every way to install.

export RUSTC_WRAPPER ?= $(CURDIR)/packaging/rustc-wrapper.sh

PUBLIC_CRATES := cube-format cubew cubepl cuber cube-trace cube-analysis cube-timers cube-explorer cube-cli

.PHONY: crates install-module test-install lint-install

install: install-module

install-module:
	install -D -m 644 packaging/modulefile '$(DESTDIR)$(PREFIX)/share/modulefiles/cube-rs'

# Git ignores the built page, so to Cargo a package with it is dirty.
crates: page
	@test -e $(WEB)/dist/index.html || { echo 'The crates must carry the page.'; exit 1; }
	rm -f '$(TARGET)'/package/*.crate
	$(CARGO) package --locked --no-verify --allow-dirty $(addprefix -p ,$(PUBLIC_CRATES))

test-install: setup
	mkdir -p '$(TARGET)/install-trials'
	ln -sfn ../wasm-toolchain '$(TARGET)/install-trials/wasm-toolchain'
	CARGO_TARGET_DIR='$(TARGET)/install-trials' tests/install/run.sh $(ROUTES)

lint: lint-install

lint-install:
	rustfmt --check --edition 2024 tests/install/client.rs
