# The benchmarks. JOBS picks some of them by name, as in `make bench JOBS=diff`.

BENCH_DIR ?= $(TARGET)/bench
BENCH = CUBE_PREFIX=$(STAGE) CUBE_BENCH_DIR=$(BENCH_DIR) CUBE_BENCH_CLIENT=$(BUILT)/cube-bench \
	$(CUBE_PYTHON) -B

.PHONY: bench bench-growth bench-limits bench-client

bench-client: setup stage
	$(CARGO) build --locked --release -p cube-bench
	mkdir -p $(BENCH_DIR)

bench: bench-client python
	status=0; for suite in compare audit explorer python timers traces timeline; do \
		$(BENCH) bench/$$suite.py $(JOBS) || status=1; \
	done; exit $$status

bench-growth: bench-client
	$(BENCH) bench/growth.py $(JOBS)

bench-limits: bench-client python
	$(BENCH) bench/limits.py $(JOBS)
