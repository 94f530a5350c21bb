lint::
	clang-format --dry-run -Werror cube-trace/tests/formats/programs/*.c
