"""The console script `cube`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would wait for the program's end. One that the shell ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_program(sys.argv)
