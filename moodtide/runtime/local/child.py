"""The command line as a supervisor runs it: even a bug in an import exits as a bug."""

import os

from moodtide.runtime.roles import exit_on_bugs


def main() -> None:
    exit_on_bugs()
    # A supervisor's children share their settings, and cannot share a port.
    os.environ["MOODTIDE_MONITORING_PORT"] = "null"
    from moodtide.cli import main as cli

    cli.main(prog_name="moodtide")


if __name__ == "__main__":
    main()
