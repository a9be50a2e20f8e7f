"""Putting pages together as one document."""

from ..structure import Position, Structure, Table
from .hyphens import Hyphens
from .margins import remove_running_lines
from .parts import Grid, Line, Page
from .run_on import join_columns, join_pages


def assemble(pages: list[Page]) -> Structure:
    running = remove_running_lines(pages)
    hyphens = Hyphens(pages)
    for page in pages:
        join_columns(page)
    join_pages(pages, hyphens)
    found = Structure([])

    def add(lines: list[Line], index: int) -> None:
        if found.positions and found.positions[-1].page == index + 1:
            found.lines.append("")
        label = pages[index].label or None
        for line in lines:
            if line.text:
                found.positions.append(
                    Position(len(found.lines), index + 1, line.box, page_label=label, ocr=line.ocr)
                )
                found.lines.append(line.text)

    open_table = False  # whether the latest table has a header
    for index, page in enumerate(pages):
        for part in page.body:
            if not isinstance(part, Grid):
                hyphens.mend(part.lines)
                add(part.lines, index)
                continue
            hyphens.mend_cells(part)
            add(part.lines, index)
            first, last = len(found.lines) - len(part.lines), len(found.lines) - 1
            if not part.continued:
                open_table = part.heads > 0
            if open_table and part.continued:  # Starting a line early gives its first row the header too.
                found.tables.append(Table(first - 1, last, found.tables[-1].header))
            elif open_table:
                found.tables.append(Table(first, last, "\n".join(found.lines[first : first + part.heads])))
    for index, line in running:  # A footer may be the only place that has a reference or a condition.
        add([line], index)
    return found
