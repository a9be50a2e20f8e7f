import codecs
import random

import pytest

from chapterverse.check.fixing import encoded_like
from chapterverse.errors import Unreadable
from chapterverse.text.decoding import decode, guess_notice

FRENCH = "Le délai d’expiration est fixé à 5 s.\r\nCoût : 3 € — « déjà » créé.\r\n"
LETTER = "Le congé annuel est fixé à vingt-cinq jours. Il doit être demandé à l’avance, dès février.\n"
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
        (LETTER, "cp1252", b""),
        (LETTER, "mac-roman", b""),
        ("Termin płatności wynosi trzydzieści dni od daty wystawienia faktury.", "cp1250", b""),
        ("Zaměstnanec má nárok na pět týdnů dovolené, pokud smlouva neurčí jinak.", "cp1250", b""),
        ("Ödeme süresi otuz gündür ve çalışanlar için değişmez.", "cp1254", b""),
        ("タイムアウトの既定値は五秒です。", "cp932", b""),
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
    assert decoded.text == text
    assert encoded_like(data, decoded.encoding, text) == data


@pytest.mark.parametrize(
    "data", [FRENCH.encode() + b"\xff", FRENCH.encode("cp1252"), "café".encode("cp1252")]
)
def test_an_unsure_encoding_is_marked_as_a_guess(data):
    decoded = decode(data)
    assert decoded.guess == decoded.encoding


@pytest.mark.parametrize("data", [b"", b"plain", FRENCH.encode(), FRENCH.encode("utf-16")])
def test_unicode_is_no_guess(data):
    assert decode(data).guess == ""


def test_the_notice_names_a_few_files_and_counts_the_rest():
    assert guess_notice({"sure.txt": ""}) == ""
    notice = guess_notice({f"{n}.txt": "cp1250" for n in range(7)})
    assert "0.txt as cp1250" in notice
    assert "4.txt as cp1250 and 2 more" in notice


@pytest.mark.parametrize(
    "data",
    [b"\0" * 100, b"\x7fELF\2\1\1" + bytes(9) + b"\3\0>\0\1" + bytes(43), random.Random(1).randbytes(5000)],
    ids=len,
)
def test_binary_data_is_refused(data):
    with pytest.raises(Unreadable, match="binary"):
        decode(data)


def test_utf16_without_its_mark_is_a_guess():
    assert decode(FRENCH.encode("utf-16-le")).guess == "utf-16-le"
