# libcubew_mpi, which is built only where there is an MPI compiler.

MPICC ?= mpicc
MPI_BUILD := $(C_BUILD)/mpi
MPI_SOURCES := $(wildcard bindings/c/mpi/src/*.c)

.PHONY: build-mpi install-mpi bench-mpi

# Distributions have an mpicc without MPI's headers, unless their package is installed too.
ifneq ($(shell $(MPICC) -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && echo found),)
build: build-mpi
install: install-mpi
else
LEFT_OUT += LEFT OUT: libcubew_mpi. Set MPICC to a compiler that finds mpi.h, and run make again.\n
endif

build-mpi: build-c
	rm -rf "$(MPI_BUILD)"
	mkdir -p "$(MPI_BUILD)"
	for source in $(MPI_SOURCES); do \
		$(MPICC) -std=c99 -O2 -Wall -Wextra $(CFLAGS) -fPIC -Iinclude/cubew -Ibindings/c/mpi \
			-c $$source -o "$(MPI_BUILD)/$$(basename $$source .c).o" || exit; \
	done
	$(AR) crs "$(MPI_BUILD)/libcubew_mpi.a" "$(MPI_BUILD)"/*.o
	$(MPICC) -shared $(LDFLAGS) -Wl,-soname,libcubew_mpi.so.1 -Wl,-rpath,'$$ORIGIN' \
		"$(MPI_BUILD)"/*.o "$(C_BUILD)/libcube4w.so.12" -o "$(MPI_BUILD)/libcubew_mpi.so.1"

install-mpi: build-mpi install-c
	install -m 755 "$(MPI_BUILD)/libcubew_mpi.so.1" "$(C_ROOT)/lib"
	ln -sf libcubew_mpi.so.1 "$(C_ROOT)/lib/libcubew_mpi.so"
	install -m 644 "$(MPI_BUILD)/libcubew_mpi.a" "$(C_ROOT)/lib"
	install -m 644 bindings/c/mpi/cubew_mpi.h "$(C_ROOT)/include/cubew"
	install -m 644 bindings/c/mpi/cubew-mpi.pc "$(C_ROOT)/lib/pkgconfig"

MPI_BENCH := $(TARGET)/bench-mpi

bench-mpi:
	$(MAKE) install-mpi PREFIX=$(STAGE) DESTDIR=
	mkdir -p $(MPI_BENCH)
	$(MPICC) -O2 -Wall -Wextra -I$(STAGE)/include/cubew bench/mpi/write.c \
		-L$(STAGE)/lib -Wl,-rpath,$(STAGE)/lib -lcubew_mpi -lcube4w -o $(MPI_BENCH)/write
	bench/mpi/compare.sh $(MPI_BENCH)
