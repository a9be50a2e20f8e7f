"""Which language a question or a claim is written in, from its script and its commonest words."""

import unicodedata
from collections import Counter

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
}
_COMMON = {
    "en": """the a an of to in on and or is are was be been it its this that these with for from by as at not
        no how what which when where why who whether does do did can could should must will would may has
        have i my we you your they their there if than then both each any all only about after before
        without into but unless default use uses used long many much give compare list explain same way""",
    "fr": """le la les l un une des du de d et ou est sont été être il elle ils on ce cet cette ces c qui que
        qu quel quelle quels quelles quoi comment pourquoi combien quand où ne n pas plus dans sur pour par
        avec sans au aux à a en se s son sa ses je j mon ma mes nous vous votre peut peux faut doit fait
        mais si y après avant défaut entre aussi chaque même tous utiliser utilise""",
    "de": """der die das den dem des ein eine einen einem einer und oder ist sind wird werden war es ich man
        sie wir nicht kein keine mit ohne für von zu zum zur im in am an auf aus bei nach über wie was welche
        welcher welches wann wo warum wer kann können muss soll hat haben gibt auch nur wenn dass als sich
        lange standardmäßig""",
    "es": """el la los las un una unos de del al y o es son está están ser se su sus que qué cuál cuáles cómo
        como cuándo cuánto cuántos dónde quién por para con sin en a no lo le este esta estos puede puedo
        pueden debe hay tiene pero si más muy también entre después defecto tiempo usar usa cada""",
    "pt": """o a os as um uma de do da dos das no na nos nas ao à e ou é são está estão ser se seu sua que
        qual quais como quando quanto quantos onde quem por pelo pela para com sem em não este esta isso pode
        posso podem deve há tem mas mais muito também entre após padrão tempo eu você usar usa cada""",
    "it": """il lo la i gli le l un una uno di del della dei delle dell al alla nel nella sul da dal e o è
        sono essere si suo sua che cosa qual quale quali come quando quanto quanti dove chi perché per con
        senza in a non questo questa può posso deve ha ma se più anche tra dopo predefinito tempo usa ogni""",
    "nl": """de het een en of is zijn wordt worden van voor met zonder in op aan naar bij niet geen dat die
        dit deze hoe wat welke wanneer waar waarom wie kan moet heeft ik je we er ook als maar om te na
        standaard""",
}
COMMON_WORDS = {code: frozenset(words.split()) for code, words in _COMMON.items()}
_OWN_LETTERS = {"fr": "œèêëîùûçé", "de": "äöüß", "es": "ñ¿¡áíóúé", "pt": "ãõçáíóúêé", "it": "ìòèù"}
_OTHER_LATIN = regex.compile(r"[ąęłńśźżğışåøæčřšžěőűđơưăț\u1ea0-\u1ef9]")
_CODE = regex.compile(
    r"(?s:```.*?```)|`[^`\n]*`|https?://[!-~]+|(?<![\w-])--?[a-z][a-z-]*"
    r"|(?<![A-Za-z0-9])[A-Za-z0-9]*(?:[_./=][A-Za-z0-9]+|(?<=[a-z])[A-Z][A-Za-z0-9]*)+"
)
_QUOTED = regex.compile(r'"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」')
_CHINESE_GRAMMAR = regex.compile(r"[的是吗嗎呢么麼何怎哪请請在和与與了不有会會能，。？]")
_SCRIPTS = {"el": "Greek", "he": "Hebrew", "th": "Thai", "hi": "Devanagari", "ko": "Hangul"}


def detect(text: str) -> str | None:
    """The ISO 639-1 code of the prose in `text`, or None when unsure. Code and quotations do not count."""
    prose = _CODE.sub(" ", unicodedata.normalize("NFC", text[:4000]))
    return _language(_QUOTED.sub(" ", prose).lower()) or _language(prose.lower())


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


def _language(prose: str) -> str | None:
    words = regex.findall(r"\p{Latin}+", prose)
    latin = _by_words(words, prose)
    if not regex.search(r"[^\P{L}\p{Latin}]", prose):
        return latin
    other, weight = _by_script(prose)
    # Latin words inside another script are mostly names, so only their grammar words weigh against it.
    grammar = sum(word in COMMON_WORDS[latin] for word in words) if latin else 0
    if grammar >= 2 and grammar > weight:
        return latin
    return other if weight >= 1 or len(words) <= 3 else None


def _by_script(prose: str) -> tuple[str | None, float]:
    """The language of the text that is not in Latin letters, and about how many words speak for it."""
    han = len(regex.findall(r"\p{Han}", prose))
    kana = len(regex.findall(r"[\p{Hiragana}\p{Katakana}]", prose))
    counts: dict[str | None, float] = {
        code: len(regex.findall(rf"\p{{{script}}}{{2,}}", prose)) for code, script in _SCRIPTS.items()
    }
    if kana * 8 > han:
        counts["ja"] = (han + kana) / 4 + len(regex.findall(r"[はがをのにでか]", prose))
    else:
        counts["zh"] = han and han / 4 + len(_CHINESE_GRAMMAR.findall(prose))
    cyrillic = "uk" if regex.search("[іїєґ]", prose) else None if regex.search("[ђјљњћџў]", prose) else "ru"
    counts[cyrillic] = len(regex.findall(r"\p{Cyrillic}+", prose))
    counts["fa" if regex.search("[پچژگکی]", prose) else "ar"] = len(regex.findall(r"\p{Arabic}+", prose))
    best = max(counts, key=lambda code: counts[code])
    return (best, counts[best]) if counts[best] else (None, 0)


def _by_words(words: list[str], prose: str) -> str | None:
    if len(_OTHER_LATIN.findall(prose)) * 30 > len(words):
        return None
    scores = Counter({code: sum(word in common for word in words) for code, common in COMMON_WORDS.items()})
    scores.update(code for code, letters in _OWN_LETTERS.items() if any(mark in prose for mark in letters))
    (best, first), (_, second) = scores.most_common(2)
    distinct = any(len(word) > 2 and word in COMMON_WORDS[best] for word in words)
    enough = first >= 2 or (distinct and len(words) <= 5)
    return best if enough and first > second and first * 8 >= len(words) else None
