import codecs
import random

import pytest

from chapterverse.text.lines import Unreadable, decode, split_lines

FRENCH = "Le délai d’expiration est fixé à 5 s.\r\nCoût : 3 € — « déjà » créé.\r\n"
CHINESE = "# 超时\n默认的超时时间是五秒，可以在客户端上修改。\n"


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        (FRENCH, "utf-8", b""),
        (FRENCH, "utf-8", codecs.BOM_UTF8),
        (FRENCH, "utf-16-le", codecs.BOM_UTF16_LE),
        (CHINESE, "utf-16-be", codecs.BOM_UTF16_BE),
        (FRENCH, "utf-16-le", b""),
        (CHINESE, "utf-16-be", b""),
        (FRENCH, "utf-32-le", codecs.BOM_UTF32_LE),
        (FRENCH, "cp1252", b""),
        ("café", "cp1252", b""),
        ("Größe, informação, it’s", "cp1252", b""),
        ("plain\n" * 20_000 + "résumé", "cp1252", b""),
        (CHINESE, "gbk", b""),
        (CHINESE * 30, "gbk", b""),
        ("Set the 超时 option.", "gbk", b""),
        ("これは日本語の文書です。タイムアウトの既定値は五秒です。\n" * 3, "cp932", b""),
        ("Время ожидания по умолчанию составляет пять секунд, и его можно изменить.\n" * 3, "cp1251", b""),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_text_is_read_and_written_back_in_its_own_encoding(text, encoding, bom):
    data = bom + text.encode(encoding)
    decoded = decode(data)
    assert (decoded.text, decoded.lossy) == (text, False)
    assert decoded.encode(text) == data


def test_one_stray_byte_does_not_garble_a_utf8_file():
    decoded = decode(FRENCH.encode() + b"\xff")
    assert (decoded.text, decoded.lossy) == (FRENCH + "\ufffd", True)


@pytest.mark.parametrize(
    "data", [b"\0" * 100, b"\x7fELF\2\1\1\0\0\0", random.Random(1).randbytes(5000)], ids=len
)
def test_binary_data_is_refused(data):
    with pytest.raises(Unreadable, match="binary"):
        decode(data)


def test_only_a_line_feed_ends_a_line():
    assert split_lines("\ufeffa\fb\u2028c\x85\r\n\nd\re") == ["a\fb\u2028c\x85", "", "d e"]
    assert split_lines("a\n") == ["a"]
    assert split_lines("") == []
