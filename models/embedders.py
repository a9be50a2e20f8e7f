"""Embedders: a small English model that runs here, or any OpenAI-compatible endpoint."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..corpus.search.vectors import Embedder, EmbedderError
from ..settings import Endpoint, Settings
from ..text.safe import printable
from .redaction import without_key_parts

SETTING = "CHAPTERVERSE_EMBEDDINGS"
URL_SETTING = "CHAPTERVERSE_EMBEDDINGS_URL"
MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 256  # what the model was trained on
_PROBE_SECONDS = 4.0
_NO_RUNTIME = (
    "Searching by keywords only: the built-in model needs onnxruntime, which is not installed here. "
    f"Set {SETTING} to an endpoint's model, or to none."
)


def choose_embedder(settings: Settings, notify: Callable[[str], None]) -> Embedder | None:
    name = settings.get(SETTING)
    if name is None and not find_spec("onnxruntime"):
        notify(_NO_RUNTIME)
        return None
    if name is None:
        return LocalEmbedder(notify)
    if name.lower() == "none":
        return None
    url_setting = URL_SETTING if settings.get(URL_SETTING) else "OPENAI_BASE_URL"
    return RemoteEmbedder(settings.endpoint_at(name, url_setting), notify)


class LocalEmbedder:
    """Loads, and downloads if it must, when it is first used."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._workers = min(cores or 1, 8)
        self.name = f"{MODEL}@{REVISION}"
        self.languages: tuple[str, ...] | None = ("en",)
        self.bytes_per_second = 16_000.0 * min(self._workers, 4)  # further cores are often hyperthreads
        self.close: float | None = 0.35
        self._notify = notify
        self._lock = threading.Lock()
        self._model: tuple[Any, Any] | None = None

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        with self._lock:
            self._model = self._model or self._load()
        if len(texts) == 1:
            return _unit(np.array([self._embed_one(texts[0])]))
        with ThreadPoolExecutor(self._workers) as pool:
            return _unit(np.array(list(pool.map(self._embed_one, texts))))

    def _embed_one(self, text: str) -> np.ndarray:
        """Texts go singly: the model quantizes across a batch, so a vector would depend on its neighbours."""
        assert self._model
        session, tokenizer = self._model
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].mean(axis=0)

    def _load(self) -> tuple[Any, Any]:
        weights, vocabulary = self._cached_files() or self._download()
        try:
            import onnxruntime  # pyright: ignore[reportMissingImports]
            from tokenizers import Tokenizer, Truncation

            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # one text to a core is quicker than all cores on one text
            options.log_severity_level = 3
            session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            return session, tokenizer.compile()
        except Exception as error:  # onnxruntime's errors share no base class
            raise EmbedderError(
                f"Cannot load {weights} ({type(error).__name__}); delete it to fetch it again."
            ) from None

    def _cached_files(self) -> list[str]:
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(MODEL, name, revision=REVISION) for name in _FILES]
        paths = [path for path in found if isinstance(path, str)]
        return paths if len(paths) == len(_FILES) else []

    def _download(self) -> list[str]:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.utils.tqdm import disable_progress_bars

        try:
            # The download waits and retries for minutes, so first ask once whether anything answers.
            get_hf_file_metadata(hf_hub_url(MODEL, _FILES[0], revision=REVISION), timeout=_PROBE_SECONDS)
            self._notify(f"Downloading the embedding model {MODEL} (23 MB, once).")
            disable_progress_bars()
            return [hf_hub_download(MODEL, name, revision=REVISION) for name in _FILES]
        except Exception as error:  # the hub's, its HTTP client's or the disk's
            raise EmbedderError(
                f"Cannot download the embedding model {MODEL} ({type(error).__name__})."
            ) from None


class RemoteEmbedder:
    def __init__(self, endpoint: Endpoint, notify: Callable[[str], None]) -> None:
        self.name = f"{endpoint.model}@{endpoint.base_url}"
        self.languages: tuple[str, ...] | None = None
        self.bytes_per_second = 50_000.0
        self.close: float | None = None  # each model has its own scale
        self._endpoint = endpoint
        self._notify = notify
        self._client: Any = None
        self._batch = sys.maxsize  # the most texts in a request, once the server has refused more

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        import openai

        from .faults import reason

        if len(texts) > self._batch:
            return np.concatenate([self.embed(texts[: self._batch]), self.embed(texts[self._batch :])])
        endpoint = self._endpoint
        if self._client is None:
            self._notify(
                f"{endpoint.host} sees the documents and queries, to embed them with {endpoint.model}."
            )
            # An explicit key, or the client would take one from the environment to whatever host this is.
            self._client = openai.OpenAI(
                base_url=endpoint.base_url, api_key=endpoint.key() or "none", timeout=endpoint.timeout
            )
        try:
            reply = self._client.embeddings.create(model=endpoint.model, input=texts, encoding_format="float")
            rows = sorted(reply.data, key=lambda row: row.index or 0)
            vectors = np.array([row.embedding for row in rows], np.float32)
            is_complete = vectors.ndim == 2 and len(vectors) == len(texts) and vectors.size
            if is_complete and np.isfinite(vectors).all():
                return _unit(vectors)
            problem = "its reply did not hold one vector for each text"
        except openai.APIStatusError as error:
            if error.status_code in (400, 413, 422) and len(texts) > 1:
                half = (len(texts) + 1) // 2
                first = self.embed(texts[:half])
                self._batch = min(self._batch, half)
                return np.concatenate([first, self.embed(texts[half:])])
            said = without_key_parts(reason(error)[:3000], endpoint.key())[:300]
            problem = f"HTTP {error.status_code} ({printable(said)})"
        except openai.APIConnectionError:
            problem = "no answer"
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            problem = "its reply was not embeddings"
        raise EmbedderError(f"Cannot embed with {endpoint.model} at {endpoint.host}: {problem}.")


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
