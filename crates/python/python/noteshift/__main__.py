"""The `noteshift` command."""

import signal
import sys

from noteshift import _native


def main() -> int:
    """Runs the command on this process's arguments, and gives its exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The command handles Ctrl-C itself.
    return _native.command(["noteshift", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
