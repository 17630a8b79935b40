"""`taxonomist`, `manage.py` and `python -m taxonomy_app` are the same command."""

import gc
import os
import sys

from django.core.management import execute_from_command_line, load_command_class

from taxonomy_app import __version__

# These run without the site's settings, so that they start sooner and leave no data folder behind.
FILE_COMMANDS = ("build_tree", "inspect_file")


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] in FILE_COMMANDS:
        # Searching the libraries' objects for garbage, on import and again on exit, would take a third of a small run.
        gc.set_threshold(100_000)
        load_command_class("taxonomy_app", sys.argv[1]).run_from_argv(sys.argv)
        gc.freeze()
    elif sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own
        print(__version__)
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "taxonomy_app.settings")
        execute_from_command_line()


if __name__ == "__main__":
    main()
