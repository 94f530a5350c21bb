# The `cube` program, a link to it under each old tool's name, and the manual pages.

.PHONY: cube-program install-cube
cube-program: $(or $(SHARED_BUILD),page)
	$(call build_crate,cube-cli)

build: cube-program
install: install-cube

install-cube: cube-program
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 '$(BUILT)/cube' '$(DESTDIR)$(PREFIX)/bin/cube'
	names=$$('$(BUILT)/cube' old-names) && \
	for name in $$names; do ln -sf cube '$(DESTDIR)$(PREFIX)/bin/'$$name || exit; done
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/cube-rs/plugins' $(WEB)/examples/*.js
	rm -rf '$(BUILT)/man1'
	'$(BUILT)/cube' man-pages '$(BUILT)/man1'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' '$(BUILT)'/man1/*.1
