"""How long reading PDFs takes beside pypdfium2's bare text, and how that grows with the pages.

    python benchmarks/pdf_speed.py FOLDER

The folder's PDFs are taken by name until they have 1,000 pages. For growth, every tenth of those pages is put
in one file, and that ten times over in another. Times are the best of three, and OCR is left out.
"""

import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pypdfium2 as pdfium

from chapterverse.corpus.formats import ocr, pdf

PAGES = 1000


def bare(data: bytes) -> list[str]:
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(data)]


def sampled(files: list[bytes], copies: int) -> bytes:
    joined = pdfium.PdfDocument.new()
    for source in [pdfium.PdfDocument(data) for data in files] * copies:
        joined.import_pages(source, list(range(0, len(source), 10)))
    joined.save(stream := io.BytesIO())
    return stream.getvalue()


def timed(read: Callable[[bytes], object], files: list[bytes]) -> tuple[float, float]:
    """Seconds on the clock, and on all cores together. Windows does not count the helpers' share."""
    started, spent = time.perf_counter(), sum(os.times()[:4])
    for data in files:
        read(data)
    return time.perf_counter() - started, sum(os.times()[:4]) - spent


def main() -> None:
    ocr.is_installed = lambda: False
    files, pages = [], 0
    for path in sorted(Path(sys.argv[1]).glob("*.pdf")):
        if pages < PAGES:
            files.append(path.read_bytes())
            pages += len(pdfium.PdfDocument(files[-1]))
    if pages < PAGES:
        raise SystemExit(f"{sys.argv[1]} has only {pages} pages of PDF; {PAGES:,} are needed.")
    jobs = [(bare, files), (pdf.read, files), *((pdf.read, [sampled(files, n)]) for n in (1, 10))]
    runs = [[timed(*job) for job in jobs] for _ in range(3)]
    (plain, _), (ours, cpu), (few, _), (many, _) = map(min, zip(*runs, strict=True))
    print(f"{pages:,} pages in {len(files)} files: bare text {plain:.1f} s; ours {ours:.1f} s")
    print(f"Ratio {ours / plain:.1f}, with {cpu / ours:.1f} cores busy")
    print(f"A tenth of the pages: {few:.1f} s; ten times those: {many:.1f} s; ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
