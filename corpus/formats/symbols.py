"""Fonts that draw a symbol in a letter's place: an "m" in the Symbol font is "µ"."""

from .flow import UNKNOWN

_PRIVATE = 0xF000  # Windows moves such a font's characters up by this much.
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(
    enumerate(
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        0xA0,
    )
)
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip(b' "(*JKLlnopqrux', " ✂☎✉☺😐☹●■☐☐☐☐◆☒", strict=True))
    | dict(zip(b"\x9f\xa1\xa7\xa8\xab\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xf0", "•○▪☐★➢←→↑↓←→⇨", strict=True))
    | dict(enumerate("✗✓☒☑", 0xFB))
    | dict(enumerate("①②③④⑤⑥⑦⑧⑨⑩", 0x81)),
    "wingdings 2": dict(zip(b" OPQRST\xa3", " ✗✓☒☑☒☒☐", strict=True)),
    "wingdings 3": {0x20: " "},
    "webdings": dict(zip(b" acr", " ✓☐✗", strict=True)),
}
_PRIVATE_CHARACTERS = dict.fromkeys(range(_PRIVATE + 0x20, _PRIVATE + 0x100), UNKNOWN)


def in_font(text: str, font: str) -> str:
    """The characters that the font draws for this text."""
    known = _FONTS.get(font.strip("'\" ").lower())
    if known is None:
        return text if text.isascii() else text.translate(_PRIVATE_CHARACTERS)
    codes = (ord(each) - _PRIVATE if ord(each) in _PRIVATE_CHARACTERS else ord(each) for each in text)
    return "".join(known.get(code, UNKNOWN) if 0x20 <= code < 0x100 else chr(code) for code in codes)
