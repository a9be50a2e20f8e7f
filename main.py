"""The entry point, also runnable as `uv run main.py`."""

from chapterverse.cli.app import main

if __name__ == "__main__":
    main()
