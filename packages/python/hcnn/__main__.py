"""The `trainer` command. `python -m hcnn` runs it too, for when pip's scripts are not on PATH."""

import signal
import sys

from ._native import run_trainer


def main() -> int:
    # Python's own handler would keep Ctrl-C waiting until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_trainer(["trainer", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
