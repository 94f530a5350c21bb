.PHONY: lint-trace-programs

lint: lint-trace-programs

lint-trace-programs:
	clang-format --dry-run -Werror cube-trace/tests/formats/programs/*.c
