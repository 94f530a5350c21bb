# The `cube` program, and a link to it under each old tool's name.

.PHONY: cube-program
cube-program:
	$(CARGO) build --locked --release -p cube-cli

build:: cube-program

install:: cube-program
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 '$(RELEASE)/cube' '$(DESTDIR)$(PREFIX)/bin/cube'
	names=$$('$(RELEASE)/cube' old-names) && \
	for name in $$names; do ln -sf cube '$(DESTDIR)$(PREFIX)/bin/'$$name || exit; done
