import unicodedata

import pytest

from chapterverse.corpus.folder import Folder
from chapterverse.errors import InputError, Unreadable

FILES = {
    "leave.md": "Leave is twenty days.",
    "old/leave.md": "Leave was ten days, and parking was free.",
    "old/pay.txt": "Pay came after leave.",
    "older.md": "Leave was unpaid.",
    "logo.png": "x",
}
FORMS = [("NFD", "NFC"), ("NFC", "NFD")]


def found(corpus, query, within):
    return sorted(hit.passage.path for hit in corpus.search(query, 9, within).hits)


@pytest.mark.parametrize(("saved", "typed"), FORMS)
def test_a_name_matches_in_either_unicode_form(docs, write, indexed, saved, typed):
    name, glob = unicodedata.normalize(saved, "Congés.md"), unicodedata.normalize(typed, "congé*")
    corpus = indexed({name: "Leave is long.", "other.md": "Leave is short."})
    other_form = unicodedata.normalize(typed, name)
    assert found(corpus, "leave", other_form) == [name]
    assert corpus.grep("Leave", glob).total == 1
    assert corpus.folder.document(other_form).lines == ["Leave is long."]
    assert Folder(docs, include=[glob]).paths() == [name]
    assert Folder(docs, exclude=[glob]).paths() == ["other.md"]
    for spelling in (name, other_form):
        with pytest.raises(Unreadable, match="excluded"):
            Folder(docs, exclude=[glob]).document(spelling)
    write({".gitignore": other_form})
    assert Folder(docs).paths() == ["other.md"]


@pytest.mark.parametrize(
    ("within", "paths"),
    [
        ("leave.md", ["leave.md"]),
        ("./old/", ["old/leave.md", "old/pay.txt"]),
        ("*.TXT", ["old/pay.txt"]),
        (".", ["leave.md", "old/leave.md", "old/pay.txt", "older.md"]),
    ],
)
def test_search_is_limited_to_a_file_a_folder_or_a_glob(indexed, within, paths):
    assert found(indexed(FILES), "leave", within) == paths


def test_a_limited_search_tells_what_is_absent_from_those_files(indexed):
    corpus = indexed(FILES)
    assert corpus.search("leave parking", 5, "old").complete
    assert not corpus.search("leave parking", 5, "leave.md").complete


@pytest.mark.parametrize(("within", "reason"), [("new", "No readable file"), ("logo.png", "binary")])
def test_a_search_of_nothing_readable_is_refused(indexed, within, reason):
    with pytest.raises(InputError, match=reason):
        indexed(FILES).search("leave", 5, within)
