import numpy as np
import pytest

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder
from chapterverse.corpus.search.vectors import EmbedderError

TOPICS = [("car", "automobile"), ("dog", "puppy"), ("note",)]
FILES = {"a.md": "The automobile is red.", "b.md": "A puppy sleeps.", "c.md": "A note."}
MANY = {f"note{n}.md": f"A note, number {n}." for n in range(70)}


class Thesaurus:
    """Embeds a text by the topics that it mentions."""

    name, languages, close = "thesaurus", ("en",), 0.5

    def __init__(self, bytes_per_second=1e6, fault=None, after=0):
        self.bytes_per_second, self.fault, self.after = bytes_per_second, fault, after
        self.texts = []

    def embed(self, texts):
        if self.fault and len(self.texts) >= self.after:
            raise self.fault
        self.texts += texts
        return np.array([[float(any(word in text for word in topic)) for topic in TOPICS] for text in texts])


def paths(corpus, query):
    return [hit.passage.path for hit in corpus.search(query, 5).hits if hit.close]


def test_meaning_finds_what_keywords_miss_but_absence_stays_literal(indexed):
    corpus = indexed(FILES, embedder=Thesaurus())
    assert paths(corpus, "car") == ["a.md"]
    assert not corpus.search("car", 5).complete


def test_only_edited_passages_are_embedded_again(indexed, write):
    indexed(FILES, embedder=Thesaurus())
    corpus = indexed(embedder=(embedder := Thesaurus()))
    write({"c.md": "Another puppy."})
    corpus.refresh()
    assert embedder.texts == ["c.md\n\nAnother puppy."]
    assert sorted(paths(corpus, "dog")) == ["b.md", "c.md"]


def test_half_built_embeddings_are_not_used_and_are_resumed(indexed, write, docs, tmp_path):
    write(FILES | MANY)
    interrupted = Corpus(Folder(docs), tmp_path / "cache", Thesaurus(fault=KeyboardInterrupt, after=32))
    with pytest.raises(KeyboardInterrupt):
        interrupted.refresh()
    said = []
    server = indexed(embedder=Thesaurus(bytes_per_second=1), notify=said.append)
    server.refresh()
    assert paths(server, "car") == []
    assert len(said) == 1
    assert f"chapterverse index {docs}" in said[0]
    assert indexed(embedder=(resumed := Thesaurus(bytes_per_second=1))).embed()
    assert len(resumed.texts) == 73 - 32
    server.refresh()
    assert paths(server, "car") == ["a.md"]


@pytest.mark.parametrize("after", [0, 3], ids=["passages", "query"])
def test_a_failing_embedder_is_mentioned_once(indexed, after):
    said = []
    corpus = indexed(
        FILES, embedder=Thesaurus(fault=EmbedderError("No model."), after=after), notify=said.append
    )
    corpus.refresh()
    assert paths(corpus, "puppy") == paths(corpus, "sleeps") == ["b.md"]
    assert said == ["No model. Searching by keywords only."]


@pytest.mark.parametrize(
    "damage", [lambda b: b"junk" * 99, lambda b: b.replace(b"\0<\0\0\0\0", b"\0\0\0<\0\0")]
)
def test_damaged_embeddings_are_rebuilt(indexed, damage):
    [file] = indexed(FILES, embedder=Thesaurus()).cache.glob("*.sqlite")
    file.write_bytes(damage(file.read_bytes()))
    assert paths(indexed(embedder=Thesaurus()), "car") == ["a.md"]


def test_other_languages_are_left_to_keywords(indexed):
    chinese = indexed({"zh.md": "默认的缓存时间是十分钟。"}, embedder=(embedder := Thesaurus()))
    assert (paths(chinese, "缓存"), embedder.texts) == (["zh.md"], [])
    french = {"fr.md": "Les voitures sont dans le garage, car il pleut sur la ville."}
    mixed = indexed(FILES | french, embedder=Thesaurus())
    assert mixed.search("缓存 car", 5) == indexed().search("缓存 car", 5)
    assert paths(mixed, "car") == ["fr.md", "a.md"]


def test_a_limited_search_finds_by_meaning_only_in_those_files(indexed):
    corpus = indexed(FILES | {"old/a.md": "The automobile is blue."}, embedder=Thesaurus())
    assert [hit.passage.path for hit in corpus.search("car", 5, "old").hits] == ["old/a.md"]
