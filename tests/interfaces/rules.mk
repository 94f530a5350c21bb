# The record of all that is public.

INTERFACES = CUBE_PREFIX=$(STAGE) CUBE_RUSTDOC=$(TARGET)/doc $(CUBE_PYTHON) -B tests/interfaces/record.py

.PHONY: interfaces check-interfaces
interfaces: stage python rust-docs
	$(INTERFACES) --add

check: check-interfaces

check-interfaces: stage python rust-docs
	$(INTERFACES)
