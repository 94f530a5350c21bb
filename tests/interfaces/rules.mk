# The record of what is promised.

INTERFACES = CUBE_PREFIX=$(STAGE) CUBE_RUSTDOC=$(TARGET)/doc $(CUBE_PYTHON) -B tests/interfaces/record.py

.PHONY: interfaces check-interfaces
interfaces: stage python rust-docs
	$(INTERFACES) --update

check: check-interfaces

check-interfaces: stage python rust-docs
	$(CUBE_PYTHON) -B -m pytest --quiet -p no:cacheprovider tests/interfaces
	$(INTERFACES)
