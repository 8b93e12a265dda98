"""The command's entry. It imports late, so that an interrupt at any moment ends it quietly."""

import signal
import sys

_INTERRUPTED = 130


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    try:
        from howsure import cli

        cli.run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
