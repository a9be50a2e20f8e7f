"""The entry point, also runnable as `uv run main.py`."""

# Absolute, so that it runs as a script. Pyright cannot see that the root is the package.
from chapterverse.cli.app import main  # pyright: ignore[reportMissingImports]

if __name__ == "__main__":
    main()
