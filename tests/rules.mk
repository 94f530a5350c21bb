# pycubexr, the independent reader that checks what we write, lives here.
VENV := $(TARGET)/venv
export CUBE_PYTHON := $(VENV)/bin/python

setup::
	tests/setup.sh $(VENV)

lint::
	shellcheck .ci/run $(shell find . -name '*.sh' -not -path './target/*')
