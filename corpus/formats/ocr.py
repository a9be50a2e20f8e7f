"""Recognising text in pixels, on this machine, with the models that come in the `ocr` extra."""

import contextlib
import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from pydantic import TypeAdapter

from ...errors import Unreadable
from ...text.writing import replacing

ADVICE = "to read that by OCR, install 'chapterverse[ocr]'"
PICTURE = f"it is a picture, which may hold text; {ADVICE}"
LONGEST_SIDE = 2400  # pixels
_SURE = 0.85  # A line with a lower score is left out, and the page is then said to be unclear.
# Named outright, since the library would download a model that it did not find.
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
}
_T = TypeVar("_T")
_engine_lock = threading.Lock()


class Reading(NamedTuple):
    lines: list[tuple[str, float, float, float, float]]  # text, left, right, middle and height, set upright
    turn: int  # how many right angles the text was turned by, anticlockwise
    doubtful: bool


class Job(NamedTuple):
    """The file that is being read. It is passed beside the readers, as a scan may be inside any of them."""

    stem: Path | None = None  # of the files in which finished pages are kept
    progress: Callable[[int, int], None] = lambda done, total: None


JOB = ContextVar("ocr_job", default=Job())  # noqa: B039 (it is immutable)


@contextlib.contextmanager
def working_on(job: Job) -> Iterator[None]:
    token = JOB.set(job)
    try:
        yield
    finally:
        JOB.reset(token)


@cache
def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def counted(pages: Sequence[_T]) -> Iterator[_T]:
    """The pages, with progress reported around each."""
    for done, page in enumerate(pages):
        JOB.get().progress(done, len(pages))
        yield page
    if pages:
        JOB.get().progress(len(pages), len(pages))


def recognise(pixels: np.ndarray) -> Reading:
    """Read a BGR picture. The result is kept at once, so that an interrupted file goes on where it was."""
    stem, as_json = JOB.get().stem, TypeAdapter(Reading)
    if stem is None:
        return _read(pixels)
    file = Path(f"{stem}.{hashlib.sha256(pixels.tobytes()).hexdigest()[:16]}.ocr")
    with contextlib.suppress(OSError, ValueError):  # It is missing or damaged.
        return as_json.validate_json(file.read_bytes())
    reading = _read(pixels)
    with contextlib.suppress(OSError), replacing(file) as stream:
        stream.write(as_json.dump_json(reading))
    return reading


def _read(pixels: np.ndarray) -> Reading:
    turn, found = 0, _lines(pixels)
    if 2 * sum(np.ptp(box[:, 1]) > 1.5 * np.ptp(box[:, 0]) for _, _, box in found) > len(found):
        turn, found = 1, _lines(np.rot90(pixels, -1))
    if 2 * len(_sure(found)) < len(found):
        flipped = _lines(np.rot90(pixels, -turn - 2))
        if len(_sure(flipped)) > len(_sure(found)):
            turn, found = turn + 2, flipped
    sure = _sure(found)
    # A short smudge is as likely to be a signature or a logo.
    doubtful = any(score < _SURE and np.ptp(box[:, 0]) > 6 * np.ptp(box[:, 1]) for _, score, box in found)
    if 2 * len(sure) < len(found):  # In a script that it does not know, even its best lines are wrong.
        return Reading([], 0, doubtful)
    slope = _slope([box for _, _, box in sure])
    lines = []
    for text, _, box in sure:
        x, y = box.mean(axis=0).tolist()
        height = float(np.linalg.norm(box[3] - box[0]))
        half = max(float(np.linalg.norm(box[1] - box[0])) - 0.3 * height, 1) / 2  # Its boxes are padded.
        x, y = x + slope * (y - pixels.shape[turn % 2] / 2), y - slope * (x - pixels.shape[1 - turn % 2] / 2)
        lines.append((text, x - half, x + half, y, max(height, 1)))
    return Reading(lines, turn, doubtful)


def _slope(boxes: list[np.ndarray]) -> float:
    """How crooked the scan is. Long lines show that themselves, and short cells by the next in their row."""
    steps = [box[1] - box[0] for box in boxes if np.ptp(box[:, 0]) > 8 * np.ptp(box[:, 1])]
    if len(steps) < 3:
        centres = np.array([box.mean(axis=0) for box in boxes])
        for centre, box in zip(centres, boxes, strict=True):
            ways = centres - centre
            beside = ways[(ways[:, 0] > np.ptp(box[:, 0]) / 2) & (abs(ways[:, 1]) < 0.5 * np.ptp(box[:, 1]))]
            steps += sorted(beside, key=lambda way: way[0])[:1]
    return float(np.median([down / along for along, down in steps])) if steps else 0.0


def _sure(found: list[tuple[str, float, np.ndarray]]) -> list[tuple[str, float, np.ndarray]]:
    return [line for line in found if line[1] >= _SURE and line[0]]


def _lines(pixels: np.ndarray) -> list[tuple[str, float, np.ndarray]]:
    """Each line's text, score and four corners."""
    with _engine_lock:
        engine, pixels = _engine(), np.ascontiguousarray(pixels)
        from rapidocr.utils.process_img import get_rotate_crop_image  # pyright: ignore[reportMissingImports]

        # Asked to do both steps, it would drop without a trace the lines that it cannot read.
        boxes = getattr(engine(pixels, use_rec=False), "boxes", None)
        if boxes is None or not len(boxes):
            return []
        result = engine.recognize_txt(
            [get_rotate_crop_image(pixels, box.astype(np.float32)) for box in boxes]
        )
    found = []
    for text, score, box in zip(result.txts, result.scores, np.asarray(boxes, float), strict=True):
        short, long = sorted(np.ptp(box, axis=0))
        is_whole = len(text.strip()) > 0.4 * (
            long / max(short, 1) - 2
        )  # It skips letters that it does not know.
        found.append((" ".join(text.split()), float(score * is_whole), box))
    return found


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise Unreadable(f"OCR does not start ({error}); {ADVICE} again") from None
    models = {f"{job}.model_path": str(files("rapidocr") / "models" / name) for job, name in _MODELS.items()}
    # Its own turning of single lines flips some that were right, so whole pages are turned instead.
    settings = {"log_level": "critical", "use_cls": False, "max_side_len": LONGEST_SIDE}
    return RapidOCR(params=models | {f"Global.{name}": value for name, value in settings.items()})
