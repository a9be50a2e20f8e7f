"""Which language a question, a claim or a file is written in, and the names of languages."""

import threading
import unicodedata
from functools import cache
from typing import Any

import regex

# The English name first, then the names that people type.
_NAMES = {
    "en": "English, anglais, englisch, inglés, inglese, eng, 英语, 英文, 英語",
    "fr": "French, français, französisch, francés, francese, fra, fre, 法语, 法文",
    "zh": "Chinese, mandarin, chinois, chinesisch, chino, zho, cn, 中文, 汉语, 漢語, 简体中文, 繁體中文",
    "ja": "Japanese, japonais, jpn, jp, 日本語, 日语, 日文",
    "ko": "Korean, coréen, kor, 한국어, 韩语",
    "de": "German, deutsch, allemand, alemán, deu, ger, 德语",
    "es": "Spanish, español, castellano, espagnol, spa, 西班牙语",
    "pt": "Portuguese, português, portugais, por",
    "it": "Italian, italiano, italien, ita",
    "ru": "Russian, русский, russe, rus, 俄语",
    "uk": "Ukrainian, українська",
    "nl": "Dutch, nederlands",
    "pl": "Polish, polski",
    "tr": "Turkish, türkçe",
    "sv": "Swedish, svenska",
    "vi": "Vietnamese, tiếng việt",
    "id": "Indonesian, bahasa indonesia",
    "ar": "Arabic, العربية",
    "fa": "Persian, farsi, فارسی",
    "he": "Hebrew, עברית",
    "el": "Greek, ελληνικά",
    "hi": "Hindi, हिन्दी",
    "th": "Thai, ไทย",
    "bg": "Bulgarian, български",
    "cs": "Czech, čeština",
    "da": "Danish, dansk",
    "fi": "Finnish, suomi",
    "hu": "Hungarian, magyar",
    "no": "Norwegian, norsk",
    "ro": "Romanian, română",
}
_CODE = regex.compile(
    r"(?s:```.*?```)|`[^`\n]*`|https?://[!-~]+|(?<![\w-])--?[a-z][a-z-]*"
    r"|(?<![A-Za-z0-9])[A-Za-z0-9]*(?:[_./=][A-Za-z0-9]+|(?<=[a-z])[A-Z][A-Za-z0-9]*)+"
)
_QUOTED = regex.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」')
# A term in another script would outweigh the sentence around it, as in "What does 组合式函数 mean?".
_FOREIGN_TERM = regex.compile(r"(?<=\p{Latin} )[^\P{L}\p{Latin}]{2,}(?= \p{Latin}|\.$)")
_SURE = 0.5  # The likeliest language must be likelier than all the others together.
_LONGEST_SAMPLE = 1000
_loading = threading.Lock()


def detect(text: str) -> str | None:
    """The ISO 639-1 code of the prose in `text`, or None when unsure. Code and quotations do not count."""
    prose = _CODE.sub(" ", _FOREIGN_TERM.sub(" ", text[: 4 * _LONGEST_SAMPLE]))
    unquoted = _QUOTED.sub(" ", prose)
    return identify(unquoted) or (identify(prose) if prose != unquoted else None)


def identify(sample: str) -> str | None:
    """Like `detect`, but code and quotations are not removed first."""
    with _loading:  # Parallel todos would otherwise each load the model.
        identifier = _identifier()
    code, probability = identifier.classify(sample[:_LONGEST_SAMPLE])
    return code if probability > _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # It is slow to import.

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The three-letter labels are mostly dialects, which would split the vote for Chinese, Arabic or English.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier


def code_of(name: str) -> str | None:
    """The code for a language's name or tag: "French", "français" and "fr-CA" all give "fr"."""
    wanted = _plain(name)
    for candidate in (wanted, *regex.findall(r"\w{4,}", wanted)):
        for code, names in _NAMES.items():
            if candidate in _plain(names).split(", "):
                return code
    tag = regex.fullmatch(r"([a-z]{2})(?:[-_.][a-z0-9]+)*", wanted)
    return tag[1] if tag else None


def name_of(code: str) -> str:
    """The English name of a language, or the code itself for one that is not listed."""
    return _NAMES.get(code, code).partition(",")[0]


def _plain(name: str) -> str:
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", name.strip().casefold()))
