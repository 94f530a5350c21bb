# The explorer's page. It is built before the `cube` program, which embeds it.

WEB := cube-explorer/web
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json
WEB_SOURCES := $(shell find $(WEB)/src) $(WEB)/index.html $(WEB)/vite.config.ts

$(WEB_PACKAGES): $(WEB)/package-lock.json
	cd $(WEB) && npm ci

$(WEB)/dist/index.html: $(WEB_PACKAGES) $(WEB_SOURCES)
	cd $(WEB) && npm run --silent build

.PHONY: page
ifeq ($(shell $(WEB)/has-node.sh && echo yes),yes)
page: $(WEB)/dist/index.html
else
page:
	@echo 'No Node.js 20.19 or later with npm: building without the page of `cube view`.'
endif

cube-program: page

setup::
	@$(WEB)/has-node.sh || { echo 'The tests need Node.js 20.19 or later with npm.'; exit 1; }
	$(MAKE) page

lint:: $(WEB_PACKAGES)
	cd $(WEB) && npm run --silent lint

check:: stage
	cd $(WEB) && CUBE_PROGRAM=$(STAGE)/bin/cube npm test --silent
