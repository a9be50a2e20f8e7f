import os
import subprocess
import sys

import pytest
from scripted import Raw, ScriptedEndpoint, refusal

from chapterverse.corpus.search.vectors import EmbedderError
from chapterverse.models.embedders import LocalEmbedder, choose_embedder
from chapterverse.runtime.folders import open_corpus
from chapterverse.settings import Settings


def vectors(request):
    rows = [[3, 0] if "voiture" in text or "car" in text else [0, 3] for text in request.body["input"]]
    return Raw(200, {"data": [{"index": n, "embedding": row} for n, row in enumerate(rows)][::-1]})


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Une voiture est dans la rue.")
    (tmp_path / "docs/b.md").write_text("The dog is in the garden.")
    return tmp_path / "docs"


def test_an_endpoint_embeds_any_language_and_is_named(endpoint, monkeypatch, docs):
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "multilingual")
    endpoint.script = vectors
    said = []
    hits = open_corpus(docs, Settings.load(), notify=said.append).search("car", 5).hits
    assert [(hit.passage.path, hit.close) for hit in hits] == [("a.md", True)]
    assert said == [
        f"{endpoint.url.split('/')[2]} sees the documents and queries, to embed them with multilingual."
    ]


def test_a_url_from_dotenv_never_gets_the_users_key(monkeypatch, tmp_path):
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "m")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-mine")
    with ScriptedEndpoint(vectors) as server:
        (tmp_path / ".env").write_text(f"CHAPTERVERSE_EMBEDDINGS_URL={server.url}")
        assert choose_embedder(Settings.load(), print).embed(["car", "dog"]).tolist() == [[1, 0], [0, 1]]
    assert "sk-mine" not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Raw(401, {"error": {"message": "sk-echoed"}}), "HTTP 401"),
        (Raw(200, "<html>", {"Content-Type": "text/html"}), "not embeddings"),
        (Raw(200, {"data": [{"index": 0, "embedding": [1]}]}), "one vector for each text"),
    ],
)
def test_a_bad_reply_is_one_line(endpoint, monkeypatch, reply, problem):
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "m")
    endpoint.script = lambda request: reply
    with pytest.raises(EmbedderError, match=problem) as failure:
        choose_embedder(Settings.load(), print).embed(["a", "b"])
    assert "sk-" not in str(failure.value)


def test_without_the_model_search_goes_on_with_keywords(docs, tmp_path):
    pytest.importorskip("onnxruntime")
    (docs / "a.md").unlink()
    with ScriptedEndpoint() as hub:  # it serves no files
        hub_settings = {
            "HF_ENDPOINT": hub.url,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HOME": str(tmp_path),
        }
        done = subprocess.run(
            [sys.executable, "-m", "chapterverse.main", "search", "dog", "--docs", docs],
            env={**os.environ, **hub_settings, "CHAPTERVERSE_EMBEDDINGS": ""},
            capture_output=True,
            text=True,
        )
    assert (done.returncode, done.stdout[:6]) == (0, "b.md:1")
    [line] = done.stderr.splitlines()
    assert line.startswith("Cannot download the embedding model")


def test_the_local_model_knows_synonyms_whatever_the_batch():
    pytest.importorskip("onnxruntime")
    embedder = LocalEmbedder(print)
    if not embedder._cached_files():
        pytest.skip("the model has not been downloaded")
    car, automobile, soup, _ = embedder.embed(
        ["a fast car", "a quick automobile", "tomato soup", "long " * 900]
    )
    assert car @ automobile > embedder.close > car @ soup
    assert (embedder.embed(["a fast car"])[0] == car).all()


def test_a_refused_batch_is_halved_and_the_size_remembered(endpoint, monkeypatch):
    monkeypatch.setenv("CHAPTERVERSE_EMBEDDINGS", "m")
    too_many = refusal(400, "batch size is invalid, it should not be larger than 10")
    endpoint.script = lambda request: too_many if len(request.body["input"]) > 10 else vectors(request)
    embedder = choose_embedder(Settings.load(), print)
    for _ in range(2):
        assert embedder.embed(["car"] * 9 + ["dog"] * 23).tolist() == [[1, 0]] * 9 + [[0, 1]] * 23
    assert [len(request.body["input"]) for request in endpoint.requests] == [32, 16, *[8] * 8]
    endpoint.script = lambda _: refusal(400, "No such model")
    with pytest.raises(EmbedderError, match="No such model"):
        embedder.embed(["car"] * 8)


def test_without_onnxruntime_search_says_so_and_downloads_nothing(docs, cli, monkeypatch):
    monkeypatch.delenv("CHAPTERVERSE_EMBEDDINGS")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)  # A download would fail to import it.
    ran = cli("search", "dog", "--docs", docs)
    [line] = ran.err.splitlines()
    assert (ran.status, ran.out[:6]) == (0, "b.md:1") and "keywords only" in line and "onnxruntime" in line
