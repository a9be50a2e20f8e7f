"""A count in the styles that lists and notes use. The styles have Word's names."""

from .flow import UNKNOWN

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_ALPHABETS = {
    "letter": "abcdefghijklmnopqrstuvwxyz",
    "russian": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "chicago": "*†‡§",
    "decimalenclosedcircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalenclosedcirclechinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "ideographtraditional": "甲乙丙丁戊己庚辛壬癸",
    "ganada": "가나다라마바사아자차카타파하",
    "aiueofullwidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "irohafullwidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth", "ty": "tieth"}
_HAN = "〇一二三四五六七八九"
_HIGHEST = 32_767  # Word counts no further

# HTML and OpenDocument name a style by its first value.
STYLES = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def counted(value: int, style: str) -> str:
    """In a style that is not known here, the digits stand behind the mark for what could not be read."""
    name = style.lower().replace("upper", "").replace("lower", "")
    if name == "none":
        return ""
    if name in ("decimal", "decimalhalfwidth", "decimalfullwidth") or not 0 < value <= _HIGHEST:
        return str(value)
    if name == "decimalzero":
        return f"{value:02}"
    if name == "ordinal":
        return (
            f"{value}{'th' if 10 < value % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(value % 10, 'th')}"
        )
    if name in ("cardinaltext", "ordinaltext") and value < 100:
        return _in_words(value, name == "ordinaltext").capitalize()
    if "counting" in name and name.startswith(("chinese", "japanese", "taiwanese")) and value < 100:
        tens, ones = divmod(value, 10)
        return _HAN[tens] * (tens > 1) + "十" * (tens > 0) + _HAN[ones] * (ones > 0)
    if name == "roman":
        text = _roman(value).lower()
    elif letters := _ALPHABETS.get(name):
        rounds, place = divmod(value - 1, len(letters))
        text = letters[place] * (rounds + 1)  # After z come aa and bb.
    else:
        return f"{UNKNOWN}{value}"
    return text.upper() if "upper" in style.lower() else text


def _roman(value: int) -> str:
    text = ""
    for letters, size in _ROMAN.items():
        times, value = divmod(value, size)
        text += letters * times
    return text


def _in_words(value: int, ordinal: bool) -> str:
    tens, ones = divmod(value, 10)
    text = _SMALL[value] if value < 20 else _TENS[tens - 2] + f"-{_SMALL[ones]}" * (ones > 0)
    if not ordinal:
        return text
    ending = next(filter(text.endswith, _IRREGULAR), "")
    return text.removesuffix(ending) + _IRREGULAR.get(ending, "th")
