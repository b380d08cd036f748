"""The command line as a supervisor runs it: even a bug in a command's imports exits as a bug."""

from moodtide.cli import main
from moodtide.runtime.roles import exit_on_bugs

if __name__ == "__main__":
    exit_on_bugs()
    main(prog_name="moodtide")
