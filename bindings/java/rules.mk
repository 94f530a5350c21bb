# CubeReader.jar. Without Maven, everything else is still built and installed.

MVN ?= mvn
# Two runs of Maven must not share its build folder and its downloads at once.
MAVEN = flock bindings/java $(MVN) --batch-mode --no-transfer-progress --file bindings/java \
	-Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dcargo.target=$(TARGET) -Dcargo.built=$(BUILT)
JAVA_BUILD := $(TARGET)/java

.PHONY: build-java install-java install-maven demo-java lint-java check-java

lint: lint-java
check: check-java

ifneq ($(shell command -v $(MVN)),)
build: build-java
install: install-java
demo: demo-java
else
LEFT_OUT += LEFT OUT: CubeReader.jar. Install a JDK and Maven, and run make again.\n
endif

build-java: $(SHARED_BUILD)
	$(call build_crate,cuber-java)
	$(MAVEN) package -Dmaven.test.skip

install-java: build-java
	install -D -m 644 $(JAVA_BUILD)/CubeReader.jar "$(DESTDIR)$(PREFIX)/share/java/CubeReader.jar"

# Into the user's local repository, as cube-rs:cube-reader.
install-maven: build-java
	$(MAVEN) install -Dmaven.test.skip

demo-java: demo-c
	javac -cp $(STAGE)/share/java/CubeReader.jar -d $(DEMO) bindings/java/examples/Hotspots.java
	java -cp $(STAGE)/share/java/CubeReader.jar:$(DEMO) Hotspots $(DEMO)/profile.cubex

lint-java:
	$(MAVEN) spotless:check test-compile pmd:check javadoc:javadoc

check-java: stage workspace
	$(TEST_BUILD)/examples/test_reports $(JAVA_BUILD)/fixtures
	$(MAVEN) test
