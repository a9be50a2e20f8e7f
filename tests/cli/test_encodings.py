import pytest

TEXT = "Termin płatności wynosi 30 dni."
NOTICE = "Read with a guessed encoding: faktura.txt as cp1250."


@pytest.fixture
def docs(docs):
    (docs / "faktura.txt").write_bytes(TEXT.encode("cp1250"))
    return docs


def test_an_answer_names_a_guessed_encoding(cli, docs):
    answer = cli("ask", "Termin płatności?", "--docs", docs, "--yes").out
    assert TEXT in answer
    assert NOTICE in answer


def test_so_do_the_other_commands(cli, docs, tmp_path):
    (tmp_path / "report.md").write_text("- It is 30 days (faktura.txt:1).")
    assert NOTICE in cli("index", docs).err
    assert NOTICE in cli("search", "termin", "--docs", docs).err
    assert NOTICE in cli("check", "report.md", "--docs", docs).err
