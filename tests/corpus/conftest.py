import pytest

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


@pytest.fixture
def write(docs):
    def write(files):
        for name, content in files.items():
            (docs / name).parent.mkdir(parents=True, exist_ok=True)
            (docs / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def read(docs, write):
    def read(name, content):
        write({name: content})
        return Folder(docs).document(name)

    return read


@pytest.fixture
def indexed(docs, write, tmp_path):
    """Write files, and open the folder as a new process would."""

    def indexed(files=None, cache="cache", **options):
        write(files or {})
        corpus = Corpus(Folder(docs), tmp_path / cache, **options)
        corpus.refresh()
        return corpus

    return indexed
