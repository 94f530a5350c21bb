# CubeReader.jar. Without Maven, everything else is still built and installed.

MVN ?= mvn
MAVEN = $(MVN) --batch-mode --no-transfer-progress -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
	--file bindings/java -Dcargo.target=$(TARGET)
JAVA_BUILD := $(TARGET)/java

.PHONY: build-java install-java install-maven demo-java lint-java check-java

lint:: lint-java
check:: check-java

ifneq ($(shell command -v $(MVN)),)
build:: build-java
install:: install-java
demo:: demo-java
else
build install demo::
	@echo "SKIPPED CubeReader.jar: it needs a JDK and Maven"
endif

build-java:
	$(CARGO) build --locked --release -p cuber-java
	$(MAVEN) package -Dmaven.test.skip

install-java: build-java
	install -D -m 644 $(JAVA_BUILD)/CubeReader.jar "$(DESTDIR)$(PREFIX)/share/java/CubeReader.jar"

# Into the user's local repository, as cube-rs:cube-reader.
install-maven: build-java
	$(MAVEN) install -Dmaven.test.skip

# Reads the report of the C demo, whose rules come first.
demo-java: stage
	javac -cp $(STAGE)/share/java/CubeReader.jar -d $(DEMO) bindings/java/examples/Hotspots.java
	java -cp $(STAGE)/share/java/CubeReader.jar:$(DEMO) Hotspots $(DEMO)/profile.cubex

lint-java:
	$(MAVEN) spotless:check test-compile pmd:check javadoc:javadoc

# With --workspace the example is the one that `cargo test` has built already.
check-java: build-java
	$(CARGO) build --locked --quiet --profile test --workspace --example test_reports
	$(TARGET)/debug/examples/test_reports $(JAVA_BUILD)/fixtures
	$(MAVEN) test
