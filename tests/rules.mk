# The Python tools live here, with pycubexr, the independent reader that checks what we write.
VENV := $(TARGET)/venv
export CUBE_PYTHON := $(VENV)/bin/python

setup::
	tests/setup.sh $(VENV)

lint::
	shellcheck .ci/run $(shell find . -name '*.sh' -not -path './target/*' -not -path '*/node_modules/*')
	$(VENV)/bin/ruff format --check --quiet .
	$(VENV)/bin/ruff check --quiet .
