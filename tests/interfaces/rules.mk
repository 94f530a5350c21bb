# The record of all that is public.

INTERFACES = CUBE_PREFIX=$(STAGE) CUBE_RUSTDOC=$(TARGET)/doc $(CUBE_PYTHON) -B tests/interfaces/record.py

.PHONY: interfaces
interfaces: stage python rust-docs
	$(INTERFACES) --add

check:: stage python rust-docs
	$(INTERFACES)

lint::
	$(VENV)/bin/mypy --cache-dir $(TARGET)/mypy tests/interfaces
