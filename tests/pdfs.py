"""Small PDFs written by hand, so that a test decides what is drawn where, and in which order."""

FONTS = (
    "/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> "
    "/S << /Type /Font /Subtype /Type1 /BaseFont /Symbol /ToUnicode 3 0 R >> "
    "/M << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding /ToUnicode 3 0 R >>"
)
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \xff EI Q "


def text(x, y, words, size=10, font="F", turn="1 0 0 1"):
    return f"BT /{font} {size} Tf {turn} {x} {y} Tm <{words.encode('cp1252').hex()}> Tj ET "


def runs(x, y, *pieces):
    """Pieces of one line: words, or (words, size, rise)."""
    styled = (piece if isinstance(piece, tuple) else (piece, 10, 0) for piece in pieces)
    shown = (f"/F {size} Tf {rise} Ts <{words.encode('cp1252').hex()}> Tj" for words, size, rise in styled)
    return f"BT {x} {y} Td {' '.join(shown)} 0 Ts ET "


def lines(x, y, *texts, size=10):
    return "".join(text(x, y - 1.2 * size * n, each, size) for n, each in enumerate(texts))


def cells(y, rows, xs=(72, 220, 320, 420), pitch=16):
    """What draws each cell, by row."""
    return [
        [text(x, y - pitch * n, cell) if cell else "" for x, cell in zip(xs, row, strict=False)]
        for n, row in enumerate(rows)
    ]


def table(y, rows, **options):
    return "".join(map("".join, cells(y, rows, **options)))


def rule(x0, y0, x1, y1):
    return f"0.5 w {x0} {y0} m {x1} {y1} l S "


def pdf(*pages, catalog="", page="", objects=(), mapping=None):
    """`objects` are numbered from 4. `mapping` says what the characters of the fonts M and S stand for."""
    pairs = [
        f"<{ord(code):02x}> <{value.encode('utf-16-be').hex()}>" for code, value in (mapping or {}).items()
    ]
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(pages)))
    made = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        _stream(f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"),
        *objects,
    ]
    for n, content in enumerate(pages):
        made += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {first + 2 * n + 1} 0 R {page}"
            f" /Resources << /Font << {FONTS} >> >> >>",
            _stream(content),
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(made, 1))
    return f"%PDF-1.7\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode("latin-1")


def _stream(content):
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"
