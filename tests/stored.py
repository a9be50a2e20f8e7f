"""Opening what a release stored. Its threads name their folder relatively."""

import shutil
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


def open_fixture(name, home, folder, cli):
    """Copy it into the working folder, and list its threads by the first word of their question."""
    shutil.copytree(FIXTURES / name, folder, dirs_exist_ok=True)
    home.mkdir()
    shutil.move(folder / "threads", home)
    return {entry["question"].partition(":")[0]: entry for entry in cli("threads", "--json").json["threads"]}


def holds(now, then):
    """Later versions may add fields, and nothing else."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
