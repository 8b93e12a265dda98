"""The command's entry. It imports late, so that an interrupt at any moment ends it quietly."""

import gc
import os
import signal
import sys

_INTERRUPTED = 130


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    gc.set_threshold(200_000)  # modules and tables make very many objects, and hardly any cycles
    # By default numpy's idle threads spin for so long that they slow a short run.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    try:
        from howsure import cli

        cli.run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    finally:
        gc.freeze()  # or Python looks through them all once more on its way out


if __name__ == "__main__":
    main()
