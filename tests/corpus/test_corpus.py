import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chapterverse.corpus.corpus import Corpus
from chapterverse.corpus.folder import Folder
from chapterverse.corpus.search import grep
from chapterverse.errors import InputError
from chapterverse.runtime.folders import open_corpus
from chapterverse.settings import Settings

MANUAL = {
    "guide/waiting.md": "# Timeouts\n\nThe client gives up after five seconds.\n",
    "guide/async.md": "# Concurrency\n\nUse AsyncClient, and set max_connections to limit the pool.\n",
    "fr.md": "Les délais sont configurés dans le fichier, et la sécurité est une priorité pour vous.\n",
    "zh.md": "默认的缓存时间是十分钟。\n",
    "ja.md": "接続のプロキシを設定します。\n",
}


def paths(corpus, query):
    return [hit.passage.path for hit in corpus.search(query, 5).hits]


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("When does it give up?", "guide/waiting.md"),
        ("timeout", "guide/waiting.md"),
        ("asyncclient", "guide/async.md"),
        ("async client connection limits", "guide/async.md"),
        ("configurer le délai", "fr.md"),
        ("securite", "fr.md"),
        ("默认缓存时间是多少？", "zh.md"),
        ("プロキシの設定", "ja.md"),
    ],
)
def test_words_are_found_in_their_other_forms(indexed, query, path):
    found = indexed(MANUAL).search(query, 5)
    assert (found.hits[0].passage.path, found.hits[0].close, found.complete) == (path, True, True)


@pytest.mark.parametrize("query", ["AsyncClient timeout", "waiting seconds", "min_connections", "缓存 代理"])
def test_incomplete_when_no_one_passage_holds_every_word(indexed, query):
    found = indexed(MANUAL).search(query, 5)
    assert found.hits
    assert not found.complete


def test_colour_codes_and_filler_in_code_do_not_hide_words(indexed):
    log = "The build went well.\n" * 20 + "\x1b[31mfailure\x1b[0m"
    corpus = indexed({"run.log": log, "a.md": "Use v-show.", "b.md": "Use v-if."})
    assert paths(corpus, "failure") == ["run.log"]
    assert paths(corpus, "What is v-if?") == ["b.md", "a.md"]


def test_each_of_a_few_keywords_gets_a_hit(indexed):
    rare = {f"rare{n}.md": "AsyncClient" for n in range(6)}
    common = {f"common{n:02}.md": "The timeout of a request." for n in range(20)}
    assert paths(indexed(rare | common), "AsyncClient timeout")[3:] == ["rare3.md", "common00.md"]


def test_a_file_named_for_the_word_comes_first(indexed):
    corpus = indexed({"a.md": "A proxy, proxy and proxy.", "proxies.md": "Set a proxy like this."})
    assert paths(corpus, "proxy") == ["proxies.md", "a.md"]


def test_one_stray_word_is_not_close(indexed):
    hits = indexed(MANUAL).search("Which hotels in Lisbon have a heated pool?", 5).hits
    assert [hit.close for hit in hits] == [False]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.text(st.characters() | st.sampled_from('"*()[]{}\\_缓\ud800'), max_size=12))
def test_any_text_is_a_query(indexed, docs, text):
    corpus = indexed(None if (docs / "fr.md").exists() else MANUAL)
    assert "guide/async.md" in paths(corpus, f"{text} pool")


def test_an_updated_index_ranks_like_a_fresh_one(indexed, docs, tmp_path):
    first = indexed(MANUAL).survey
    assert (first.files, first.changed, indexed().survey.changed) == (5, 5, 0)
    (docs / "zh.md").unlink()
    (docs / "guide/async.md").rename(docs / "a.md")
    updated = indexed({"fr.md": "client client", "new.md": "A pool of clients."})
    assert (updated.survey.files, updated.survey.changed) == (5, 5)
    elsewhere = Corpus(Folder(shutil.copytree(docs, tmp_path / "copy")), tmp_path / "other")
    assert elsewhere.refresh().fingerprint == updated.survey.fingerprint != first.fingerprint
    assert updated.search("client pool 缓存", 9) == elsewhere.search("client pool 缓存", 9)
    assert sorted(paths(updated, "pool")) == ["a.md", "new.md"]


def test_a_hit_is_never_quoted_from_a_stale_copy(indexed, write, docs):
    corpus = indexed(MANUAL)
    write({"guide/waiting.md": "New text.\n\n# Timeouts\n\nAfter nine seconds.\n"})
    assert [(p.start, p.quote) for p, _, _ in corpus.search("seconds", 5).hits] == [
        (3, "# Timeouts\n\nAfter nine seconds.")
    ]
    (docs / "guide/waiting.md").unlink()
    assert paths(corpus, "seconds") == []


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:900], lambda b: b[:-900] + b"\7" * 64 + b[-836:]]
)
def test_a_damaged_index_is_rebuilt(indexed, damage):
    corpus = indexed(MANUAL)
    file = corpus.cache / "keywords.npz"
    file.write_bytes(damage(file.read_bytes()))
    again = indexed()
    assert again.survey.changed == 5
    assert again.search("client", 5) == corpus.search("client", 5)


def test_processes_and_threads_share_one_index(docs, write):
    write(MANUAL)
    command = [sys.executable, "-m", "chapterverse.main", "search", "pool", "--docs", docs]
    others = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    corpus = open_corpus(docs, Settings.load())

    def edit_and_search(number):
        write({f"{number}.md": f"zebra{number}"})
        corpus.refresh()
        return paths(corpus, f"zebra{number}")[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(edit_and_search, range(12))) == [f"{number}.md" for number in range(12)]
    assert all(other.communicate()[0].startswith("guide/async.md:1-3") for other in others)


def test_a_home_inside_the_folder_is_not_read(tmp_path, write):
    write(MANUAL)
    corpus = open_corpus(tmp_path, Settings.load())
    corpus.refresh()
    survey = corpus.refresh()
    assert (survey.files, survey.changed, survey.skipped) == (5, 0, [])


def test_a_folder_without_documents_says_why(indexed):
    with pytest.raises(InputError, match="no files but empty"):
        indexed()
    with pytest.raises(InputError, match=r"Skipped: z.pdf \(the PDF is corrupt\); a.png"):
        indexed({"a.png": b"", "z.pdf": b"oops"})


@pytest.mark.parametrize(
    ("pattern", "within", "total"),
    [
        ("CLIENT", "", 2),
        (r"^the\s.*seconds\.$", "./guide/", 1),
        ("^the client", "guide/waiting.md", 1),
        ("client", "**/a*.md", 1),
        ("client", "fr.md", 0),
        (r"Timeouts\s+The", "", 0),
        ("call(x", "", 1),
    ],
)
def test_grep(indexed, pattern, within, total):
    matches = indexed({**MANUAL, "code.py": "call(x)"}).grep(pattern, within, limit=1)
    assert (matches.total, len(matches.passages)) == (total, min(total, 1))


@pytest.mark.parametrize("within", ["nope", "../", ".env", "bad.pdf", "*.pdf"])
def test_grep_within_nothing_readable_proves_no_absence(indexed, within):
    with pytest.raises(InputError):
        indexed({**MANUAL, ".env": "x", "bad.pdf": "x"}).grep("x", within)


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "((a{999}){999}){999}"])
def test_no_pattern_hangs(indexed, monkeypatch, pattern):
    monkeypatch.setattr(grep, "SECONDS", 0.05)
    with pytest.raises(InputError, match="simpler"):
        indexed({"a.txt": "a" * 200 + "!"}).grep(pattern)


def test_the_outline_is_bounded(indexed):
    assert "guide/: async.md (Concurrency), waiting.md (Timeouts)" in indexed(MANUAL).outline(700)
    corpus = indexed({f"api/page{n}.md": f"# Topic {n}" for n in range(200)})
    assert corpus.outline(300).startswith("205 files, mostly in English\napi/ (200), guide/ (2), fr.md")
    assert all(len(corpus.outline(size)) <= size for size in (0, 20, 300, 700, 3000))
