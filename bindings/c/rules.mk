# The C libraries, their headers and the demo.

C_BUILD := $(BUILT)/c
C_ROOT = $(DESTDIR)$(PREFIX)

# $(call build_c_library,NAME,LIBRARY,ABI) builds the crate NAME-c as libLIBRARY.so.ABI and .a.
# Two more arguments may give a pattern for the names to export, and flags for the linker.
define build_c_library
$(call build_crate,$(1)-c)
bindings/c/support/link.sh "$(BUILT)/lib$(2).a" "$(C_BUILD)" lib$(2).so.$(3) '$(4)' $(5)
endef

# $(call install_c_library,NAME,LIBRARY,ABI) installs those with their headers and packages.
define install_c_library
$(call install_c_headers,$(1))
install -m 755 "$(C_BUILD)/lib$(2).so.$(3)" "$(C_ROOT)/lib"
ln -sf lib$(2).so.$(3) "$(C_ROOT)/lib/lib$(2).so"
install -m 644 "$(C_BUILD)/lib$(2).a" "$(C_ROOT)/lib"
endef

# $(call install_config_script,NAME) installs NAME-config and its manual page.
define install_config_script
install -D -m 755 bindings/c/support/config.sh "$(C_ROOT)/bin/$(1)-config"
bindings/c/support/man-page.sh "$(C_ROOT)/bin/$(1)-config" >"$(C_BUILD)/$(1)-config.1"
install -D -m 644 "$(C_BUILD)/$(1)-config.1" "$(C_ROOT)/share/man/man1/$(1)-config.1"
endef

# $(call install_c_headers,NAME) installs include/NAME, and the packages for pkg-config and CMake.
define install_c_headers
install -d "$(C_ROOT)/lib/pkgconfig" "$(C_ROOT)/lib/cmake/$(1)" "$(C_ROOT)/include/$(1)"
install -m 644 include/$(1)/*.h "$(C_ROOT)/include/$(1)"
install -m 644 bindings/c/$(1)/install/*.pc "$(C_ROOT)/lib/pkgconfig"
install -m 644 bindings/c/$(1)/install/*.cmake "$(C_ROOT)/lib/cmake/$(1)"
sed "s/@VERSION@/$$(sed -n 's/^Version: //p' bindings/c/$(1)/install/*.pc)/" \
	bindings/c/support/version.cmake.in >"$(C_BUILD)/$(1)-version.cmake"
config=$$(basename bindings/c/$(1)/install/*.cmake .cmake); \
	install -m 644 "$(C_BUILD)/$(1)-version.cmake" "$(C_ROOT)/lib/cmake/$(1)/$$config-version.cmake"
endef

.PHONY: build-c install-c headers lint-headers lint-c demo-c

build: build-c
install: install-c
lint: lint-headers lint-c

build-c: $(SHARED_BUILD)
	$(call build_c_library,cubew,cube4w,12)
	$(call build_c_library,cuber,cuber,0)

# CubeLib's other names for headers. Each leads to Cube.h.
CUBELIB_HEADERS := Location LocationGroup Machine Node Process Services SystemTreeNode \
	TauAtomicValue Thread Values

# libcube4 is static only. libtool drops the run path of a library that has no .la file, so
# Score-P's scorep-score would not find a shared one, and a .la file would name the prefix.
install-c: build-c
	$(call install_c_library,cuber,cuber,0)
	$(call install_c_library,cubew,cube4w,12)
	for suffix in so.12 so a; do ln -sf libcube4w.$$suffix "$(C_ROOT)/lib/libcubew.$$suffix"; done
	$(call install_config_script,cubew)
	$(call install_c_headers,cubelib)
	for name in $(CUBELIB_HEADERS); do ln -sf Cube.h "$(C_ROOT)/include/cubelib/Cube$$name.h"; done
	ln -sf libcuber.a "$(C_ROOT)/lib/libcube4.a"
	$(call install_config_script,cubelib)

headers: workspace
	$(TEST_BUILD)/xtask headers

# tests/clients holds programs that were written for the originals, and they stay as they are.
C_SOURCES = $(shell find bench bindings/c examples -name '*.c' -o -name '*.cpp')
C_HEADERS = $(shell find bindings/c examples include -name '*.h' | xargs grep -L 'make headers')

lint-headers: workspace
	$(TEST_BUILD)/xtask check-headers

lint-c:
	clang-format --dry-run -Werror $(C_SOURCES) $(C_HEADERS)
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability \
		--inline-suppr --library=posix -Iinclude/cubew -Iinclude/cuber -Iinclude/cube_timers \
		-Iinclude/cubelib $(C_SOURCES)

DEMO := $(TARGET)/demo
DEMO_CONFIG := $(STAGE)/bin/cubew-config

demo-c: stage
	mkdir -p $(DEMO)
	$(CC) -O2 -Wall -Wextra -pthread $$($(DEMO_CONFIG) --cflags) examples/demo/*.c \
		$$($(DEMO_CONFIG) --ldflags) $$($(DEMO_CONFIG) --libs) -o $(DEMO)/primes
	$(DEMO)/primes $(DEMO)/profile
	$(STAGE)/bin/cube calltree $(DEMO)/profile.cubex

# The other parts' steps come before this recipe.
demo: demo-c
	$(STAGE)/bin/cube audit $(DEMO)/profile.cubex

include bindings/c/mpi/rules.mk bindings/c/cube_timers/rules.mk
