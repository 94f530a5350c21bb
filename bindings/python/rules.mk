# The Python package. `make python` puts it into the tests' environment.

PYTHON_PACKAGE := bindings/python
WHEELS := $(TARGET)/wheels
EXTRAP := $(TARGET)/extrap
PIP := $(VENV)/bin/pip --quiet --disable-pip-version-check

.PHONY: python check-python

check: check-python

ifeq ($(BUILD_PROFILE),test)
MATURIN_CARGO := CARGO=$(CURDIR)/$(PYTHON_PACKAGE)/tests/prebuilt.sh CUBE_ARTEFACTS=$(ARTEFACTS)
endif

# pip builds the wheel as it would for a user.
python: venv $(SHARED_BUILD)
	rm -rf $(WHEELS)
	PATH="$(VENV)/bin:$$PATH" MATURIN_PEP517_ARGS=--locked $(MATURIN_CARGO) \
		$(PIP) wheel --no-deps --no-build-isolation --wheel-dir $(WHEELS) ./$(PYTHON_PACKAGE)
	$(PIP) install --no-deps --force-reinstall $(WHEELS)/*.whl

# Without its dependencies, which include Qt. Those that it needs here are among the tests' own.
$(EXTRAP): | venv
	$(PIP) install --no-compile --no-deps --target $@ extrap==4.2.5

check-python: python stage workspace $(EXTRAP)
	CUBE_PREFIX=$(STAGE) CUBE_REPORT_WRITER=$(TEST_BUILD)/examples/test_reports \
		CUBE_WHEELS=$(WHEELS) CUBE_EXTRAP=$(EXTRAP) $(VENV)/bin/pytest --quiet $(PYTHON_PACKAGE)/tests
