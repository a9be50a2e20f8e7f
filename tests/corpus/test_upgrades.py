from types import SimpleNamespace

from chapterverse.corpus import formats
from chapterverse.corpus.cache_folder import cache_folder
from chapterverse.corpus.formats.structure import Reader, Structure


def test_a_new_reader_reads_only_its_own_files_into_the_same_folder(indexed, monkeypatch):
    asked = []

    def register(name, version):
        def read(data):
            asked.append(data)
            return Structure([f"edition {version}"])

        monkeypatch.setitem(formats.READERS, name, Reader(name, read, True, version))

    register("one", 1)
    register("two", 1)
    cache = indexed({"a.one": "a", "b.two": "b"}).cache
    register("two", 2)
    assert indexed().search("edition 2", 1).hits[0].passage.quote == "edition 2"
    assert asked == [b"a", b"b", b"b"]
    assert list(cache.parent.iterdir()) == [cache]
    assert sorted(file.name.split(".")[1] for file in cache.glob("*.gz")) == ["one-1", "two-2"]


def test_the_first_releases_folder_is_taken_over_with_its_embeddings(tmp_path):
    old = tmp_path / "4f33e30b79f31797"  # what that release called the index of /docs
    old.mkdir()
    (old / "vectors.sqlite").touch()
    cache = cache_folder(tmp_path, SimpleNamespace(root="/docs", include=(), exclude=()))
    assert list(tmp_path.glob("*/*")) == [cache / "vectors.sqlite"] and not old.exists()
