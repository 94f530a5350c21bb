# The Python package. `make python PYTHON_PROFILE=dev` puts a debug build into the tests' environment.

PYTHON_PACKAGE := bindings/python
PYTHON_PROFILE ?= release
WHEELS := $(TARGET)/wheels
EXTRAP := $(TARGET)/extrap
PIP := $(VENV)/bin/pip --quiet --disable-pip-version-check

.PHONY: python lint-python check-python

lint:: lint-python
check:: check-python

# pip builds the wheel as it would for a user, but shares cargo's work with the `cube` program.
python:
	rm -rf $(WHEELS)
	PATH="$(VENV)/bin:$$PATH" MATURIN_PEP517_ARGS='--locked --profile $(PYTHON_PROFILE)' \
		$(PIP) wheel --no-deps --no-build-isolation --wheel-dir $(WHEELS) ./$(PYTHON_PACKAGE)
	$(PIP) install --no-deps --force-reinstall $(WHEELS)/*.whl

# Without its dependencies, which include Qt. Those that it needs here are among the tests' own.
$(EXTRAP):
	$(PIP) install --no-deps --target $@ extrap==4.2.5

lint-python:
	$(VENV)/bin/mypy --cache-dir $(TARGET)/mypy $(PYTHON_PACKAGE)/cube_rs $(PYTHON_PACKAGE)/backend

check-python: python $(EXTRAP)
	CUBE_WHEELS=$(WHEELS) CUBE_EXTRAP=$(EXTRAP) $(VENV)/bin/pytest --quiet $(PYTHON_PACKAGE)/tests
