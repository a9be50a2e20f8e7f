import io

import openpyxl
import pytest

from chapterverse.forms.filling import Filled, filled_copy
from chapterverse.forms.questionnaire import read_questionnaire


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes as a file, or {sheet: rows} as a workbook that `change` may alter first."""

    def write(content, change=None, name=None):
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            if change:
                change(book)
            book.save(file := tmp_path / (name or "form.xlsx"))
            return file
        data = content.encode() if isinstance(content, str) else content
        (file := tmp_path / (name or ("form.xlsx" if data.startswith(b"PK") else "form.csv"))).write_bytes(
            data
        )
        return file

    return write


@pytest.fixture
def fill():
    """A file's copy, with every question given the same answer but for those in `rows`."""

    def copy(file, suffix=".xlsx", rows=None, **changes):
        usual = {"answer": "Yes", "detail": "", "support": "stated", "quote": "We do.", "source": "a.md:3"}
        usual |= {"doubt": False, **changes}
        form = read_questionnaire(file)
        answers = {each.row: Filled(**usual | (rows or {}).get(each.row, {})) for each in form.questions}
        return filled_copy(form, answers, suffix)

    return copy


@pytest.fixture
def opened():
    """A workbook as another library reads it."""
    return lambda data, **options: openpyxl.load_workbook(io.BytesIO(data), **options)
