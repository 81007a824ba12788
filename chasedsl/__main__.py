"""The `chase` command's way in."""

import gc


def start() -> None:
    # Starting up makes many objects and little garbage. Collecting less often saves a tenth of a usual run.
    gc.set_threshold(50_000, 20, 100)
    try:
        from chasedsl.cli import main

        main()
    except KeyboardInterrupt:  # before there is a command to catch it
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # the collection at exit would only free what is about to go anyway


if __name__ == "__main__":
    start()
