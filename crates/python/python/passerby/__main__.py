"""The command line."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler only sets a flag, which nothing would read until the command was over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["passerby", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
