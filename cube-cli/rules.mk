# The `cube` program, a link to it under each old tool's name, and the manual pages.

.PHONY: cube-program install-cube
cube-program:
	$(CARGO) build --locked --release -p cube-cli

build:: cube-program
install:: install-cube

install-cube: cube-program
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 '$(RELEASE)/cube' '$(DESTDIR)$(PREFIX)/bin/cube'
	names=$$('$(RELEASE)/cube' old-names) && \
	for name in $$names; do ln -sf cube '$(DESTDIR)$(PREFIX)/bin/'$$name || exit; done
	rm -rf '$(RELEASE)/man1'
	'$(RELEASE)/cube' man-pages '$(RELEASE)/man1'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' '$(RELEASE)'/man1/*.1
