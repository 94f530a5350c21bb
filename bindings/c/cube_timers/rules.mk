# libcube_timers, and the Fortran module, which each program compiles with its own compiler.

.PHONY: build-timers install-timers lint-fortran

build: build-timers
install: install-timers
lint: lint-fortran

# The library leaves handlers for forks, exits and ending threads, so it must stay loaded.
build-timers: $(SHARED_BUILD)
	$(call build_c_library,cube_timers,cube_timers,0,^(cube_timers|CCTK|cctk)_,-z nodelete)

install-timers: build-timers
	$(call install_c_library,cube_timers,cube_timers,0)
	install -m 644 bindings/fortran/cube_timers.f90 "$(C_ROOT)/include/cube_timers"

FORTRAN_SOURCES = bindings/fortran/cube_timers.f90 $(shell find bindings/c -name '*.f90')

lint-fortran: venv
	for source in $(FORTRAN_SOURCES); do findent -i4 <$$source | diff -u $$source - || exit; done
	$(VENV)/bin/fortitude check --quiet $(FORTRAN_SOURCES)
