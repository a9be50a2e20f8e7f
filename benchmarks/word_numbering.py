"""Compare the clause numbers that we read from Word files with those that LibreOffice renders.

    python benchmarks/word_numbering.py FOLDER

LibreOffice (`soffice`) saves each DOCX, DOC or ODT file of the folder as text. The paragraphs of the two
readings are paired by their words, and then the labels in front of them are compared. A label that the author
typed is the same in both, so the automatic ones are also counted apart. Exits with 1 if any differs.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from chapterverse.corpus import formats
from chapterverse.errors import Unreadable

COUNT = r"(?:\d{1,3}|[a-zA-Z]{1,2}|[ivxlc]+|[IVXLC]+)"
LABEL = re.compile(
    rf"((?i:article|section|schedule|exhibit|part) {COUNT}(?:\.\d+)*[.:]?"
    rf"|\(?{COUNT}(?:\.{COUNT})*[.)]|{COUNT}(?:\.\d+)+|\d{{1,3}})(?:\s+|$)"
)
KEY_LETTERS = 40


class Paragraph(NamedTuple):
    label: str
    key: str  # its first letters, without the label
    is_automatic: bool = False


def paragraph(text: str, automatic: str = "") -> Paragraph:
    found = LABEL.match(text := " ".join(text.split()))
    label = found[1] if found else ""
    letters = re.sub(r"\[\^[^\]]*\]|[\W\d_]", "", text[len(label) :])
    return Paragraph(label, letters[:KEY_LETTERS].lower(), any(map(str.isalnum, automatic)))


def ours(file: Path) -> list[Paragraph]:
    """A table's row is one line, so it is parted again at each cell and each automatic label."""
    found = formats.read(file.name, file.read_bytes())
    labels: dict[int, dict[int, str]] = {}
    for number, start, end in found.added:
        if not (text := found.lines[number][start:end]).startswith("[^"):
            labels.setdefault(number, {})[start] = text
    paragraphs = []
    for number, line in enumerate(found.lines):
        own = labels.get(number, {})
        cuts = sorted({0, *own, *(bar.end() for bar in re.finditer(r" \| ", line))})
        for start, end in zip(cuts, [*cuts[1:], len(line)], strict=True):
            paragraphs.append(paragraph(line[start:end], own.get(start, "")))
    return [each for each in paragraphs if each.key]


def theirs(file: Path) -> list[Paragraph]:
    return [each for each in map(paragraph, file.read_text("utf-8-sig").splitlines()) if each.key]


def compare(name: str, mine: list[Paragraph], rendered: list[Paragraph]) -> Counter[str]:
    counts: Counter[str] = Counter()
    keys = ([each.key for each in side] for side in (mine, rendered))
    for kind, start, stop, first, last in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        is_paired = (
            kind == "equal"
            or (
                stop - start == last - first  # The words of a cell's later paragraphs may follow in ours.
                and all(
                    a.key.startswith(b.key)
                    for a, b in zip(mine[start:stop], rendered[first:last], strict=True)
                )
            )
        )
        if not is_paired:
            for side, paragraphs in (("ours", mine[start:stop]), ("LibreOffice's", rendered[first:last])):
                for each in (each for each in paragraphs if each.label):
                    counts[f"unpaired, {side}"] += 1
                    print(f"{name}: only in {side}: {each.label} {each.key}")
            continue
        for one, other in zip(mine[start:stop], rendered[first:last], strict=True):
            if one.label != other.label:
                counts["different"] += 1
                print(f"{name}: ours {one.label!r}, LibreOffice's {other.label!r}: {one.key}")
            elif one.label:
                counts["same, automatic" if one.is_automatic else "same, typed"] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    files = sorted(file for file in folder.rglob("*") if file.suffix.lower() in (".docx", ".doc", ".odt"))
    counts: Counter[str] = Counter({"different": 0})
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, f"{number}{file.suffix}") for number, file in enumerate(files)]
        for file, copy in zip(files, copies, strict=True):  # Files in two subfolders may share a name.
            copy.write_bytes(file.read_bytes())
        profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
        command = [
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "txt:Text (encoded):UTF8",
            "--outdir",
            scratch,
        ]
        for first in range(0, len(copies), 100):  # It stops by itself after some 250 files.
            subprocess.run([*command, *copies[first : first + 100]], check=True, capture_output=True)
        for file, copy in zip(files, copies, strict=True):
            try:
                found = compare(file.name, ours(file), theirs(copy.with_suffix(".txt")))
            except (Unreadable, FileNotFoundError) as error:
                print(f"{file.name}: not compared: {error}")
                found = Counter({"files not compared": 1})
            counts.update(found)
            counts.update({"files": 1, "files with automatic numbers": int(found["same, automatic"] > 0)})
    for name, count in sorted(counts.items()):
        print(f"{count:7,}  {name}")
    return int(counts["different"] > 0)


if __name__ == "__main__":
    sys.exit(main())
