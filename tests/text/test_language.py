import pytest

from chapterverse.text.language import code_of, detect, name_of


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("What is the default timeout?", "en"),
        ("What does 组合式函数 mean?", None),
        ('Where does it say "le délai est de cinq secondes par défaut"?', "en"),
        ("Quel est le délai par défaut ?", "fr"),
        ("Comment configurer `with_the_default` ?", "fr"),
        ("httpx 的 Client 和 AsyncClient timeout proxy HTTP/2 一样吗", "zh"),
        ("デフォルトのタイムアウトは何秒ですか", "ja"),
        ("기본 timeout 값은 무엇입니까?", "ko"),
        ("Wie lange wartet der Client?", "de"),
        ("¿Cuál es el tiempo de espera?", "es"),
        ("Qual é o tempo limite padrão?", "pt"),
        ("Qual è il timeout predefinito?", "it"),
        ("Какой timeout по умолчанию?", "ru"),
        ("Jaki jest domyślny limit czasu i co to znaczy?", "pl"),
        ("Срокът за плащане е тридесет дни.", "bg"),
        ("The function 组合式函数 holds stateful logic.", "en"),
        ("timeout proxy", None),
        ("`for x in the_list`", None),
        ("", None),
    ],
)
def test_detect(text, code):
    assert detect(text) == code


def test_names_and_codes():
    names = ["French", "français", "FRANCAIS", "fr-CA", "中文", "zh_Hans", "Simplified Chinese", "Klingon"]
    assert [code_of(name) for name in names] == ["fr"] * 4 + ["zh"] * 3 + [None]
    assert [name_of("ja"), name_of("xx")] == ["Japanese", "xx"]
