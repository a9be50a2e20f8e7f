"""Files that people hand to the page. They are kept beside the threads, so a restart loses none."""

import re
import shutil
import time
import uuid
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..corpus.names import exact_glob
from ..errors import InputError, trying_to
from ..state import Form, FormSource
from ..tables.requests import read_form
from ..text.safe import one_line
from .requests import Upload

MAX_BYTES = 20_000_000
GONE = "That upload is no longer here. Choose the file again."
UNUSED_SECONDS = 7 * 86_400
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|]')
_LONGEST_NAME = 200  # bytes
_IN_USE = ".in-use"


class Uploads:
    """Each has a folder of its own, in which ours are the hidden files. With none, it was never used."""

    def __init__(self, threads_folder: Path) -> None:
        self.folder = threads_folder / "uploads"

    def add(self, name: str, data: bytes) -> Path:
        name = _NOT_IN_NAMES.sub("_", one_line(name)).encode()[-_LONGEST_NAME:].decode(errors="ignore")
        file = self.folder / uuid.uuid4().hex / (name.strip(". ") or "upload")
        with trying_to("keep the upload"):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._drop_unused()
            file.parent.mkdir()
            file.write_bytes(data)
        return file

    def file(self, upload: str) -> Path:
        files = (self.folder / upload).glob("[!.]*") if re.fullmatch("[0-9a-f]{32}", upload) else ()
        if file := next(iter(files), None):
            return file
        raise InputError(GONE)

    def form(self, given: Upload) -> Form:
        source = FormSource(file=str(self.file(given.upload)), **given.model_dump(exclude={"upload"}))
        return read_form(source, [".csv" if source.file.lower().endswith(".csv") else ".xlsx"])

    def holds(self, file: str) -> bool:
        return Path(file).parent.parent == self.folder

    def keep(self, file: Path) -> None:
        file.with_name(_IN_USE).touch()

    def remove(self, file: Path) -> None:
        shutil.rmtree(file.parent, ignore_errors=True)

    def _drop_unused(self) -> None:
        for folder in self.folder.iterdir():
            with suppress(OSError):
                if not any(folder.glob(".*")) and time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                    shutil.rmtree(folder)


def copies_of(file: Path, digests: dict[str, str]) -> list[str]:
    """Globs of the documents that are the same file, which would be the best hit for each of its lines."""
    digest = sha256(file.read_bytes()).hexdigest()
    return [exact_glob(path) for path, known in digests.items() if digest.startswith(known)]
