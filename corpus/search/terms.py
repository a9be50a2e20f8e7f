"""Text to search terms: stems, the parts of identifiers, and character pairs for scripts without spaces."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex
from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from ...text.language import identify, name_of

ENGLISH = "en"
# Tantivy has a stemmer and a list of stop words for each of these.
_STEMMED = ("en", "fr", "de", "es", "it", "pt", "nl", "sv", "ru", "da", "fi", "hu", "no")
# The library's English list has 33 words and none that asks a question.
_ENGLISH_FILLER = frozenset(
    """about am any been being can could did do does doing from had has have he her him his how i its me my
    our please she should so some than them those us we were what when where whether which who whom whose why
    would you your s t d ll m re ve don doesn isn""".split()  # noqa: SIM905
)
_UNSPACED_FILLER = re.compile(
    "为什么|什么|怎么样|怎么|怎样|如何|哪些|哪个|哪里|多少|是否|请问|[的了吗呢是哪谁]|[\u3041-\u309f]+"
)
# Thai and Lao, Myanmar, Khmer, kana, Han and Hangul
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc"
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f\uac00-\ud7a3"
)
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_RUN = regex.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+)")  # unlike `re`, it keeps vowel signs in words
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# A word that is written as code, as in `for`, --with or v-if, is never dropped as a stop word.
_CODE = re.compile(r"`[^`]*`|(?<!\w)(?:--|[a-z]-)[\w-]+", re.ASCII)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PUNCTUATION_TO_SPACE = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "_.-" else 32 for b in range(256))
_DOTTED = re.compile(
    r"(?<![0-9])[0-9]++(?:\.[0-9]++)++"
)  # 4.3.2, and the same within v4.3.2 or lib-4.3.2.zip
_SHORT_PARTS = re.compile(r"(?<![\w.-])\w{1,4}+(?:[.-]\w{1,4}+)++(?![.-]?\w)", re.ASCII)  # A.7.b, 12-4-B
_DIGIT = re.compile(b"[0-9]")
_RAISED_AFTER_DIGIT = re.compile("[²³¹⁰-₉](?<=[0-9].)")
# In unspaced text, a two-character word gives about four terms (characters and pairs). They share one weight.
_UNSPACED_WEIGHT = 0.25
FEW_WORDS = 3  # a query of no more content words is taken as keywords, not as a sentence
_PARTS_WEIGHT = 0.5  # In such a query an identifier's parts share this, or they would outvote other words.
_DIGITS_WEIGHT = 0.1  # for each part of a dotted number
_MAX_WORD = 80
_MAX_REMEMBERED = 400_000
_MAX_QUERY = 10_000


class Word(NamedTuple):
    """One word of a query. A passage holds it if it holds any of its terms."""

    terms: tuple[int, ...]
    required: bool  # a content word as it was typed, rather than a guess at its parts
    weight: float


class Terms(dict[bytes, bytes]):
    """A language's terms, as four bytes each. Every distinct word is analysed once."""

    def __init__(self, language: str) -> None:
        self._stemmer = _analyzer(Filter.stemmer(name_of(language).lower()))

    def of(self, text: str) -> bytes:
        unspaced = b""
        if "\x1b" in text:  # a log's colour codes end in a letter, which would stick to the next word
            text = _COLOUR.sub(" ", text)
        if not text.isascii():
            pieces = _UNSPACED_RUN.split(_normalized(text))
            text = " ".join(pieces[::2])
            if runs := pieces[1::2]:
                unspaced = b"".join(terms.tobytes() for terms in _characters_and_pairs(runs))
        chunks = text.encode().translate(_PUNCTUATION_TO_SPACE).split()
        # Indexing's inner loop. itemgetter is much quicker than map, and the padding makes it give a tuple.
        return b"".join(itemgetter(b"", b"", *chunks)(self)) + unspaced

    def __missing__(self, chunk: bytes) -> bytes:
        if b"." in chunk or b"-" in chunk:
            parts = chunk.replace(b"-", b".").strip(b".").split(b".")
            terms = b"".join(map(self.__getitem__, parts))
            if len(parts) > 1 and _DIGIT.search(chunk):
                terms += b"".join(
                    crc32(code.encode()).to_bytes(4, "little") for code in _indexed_codes(chunk.decode())
                )
        elif not chunk.isascii():  # it may hold punctuation still
            terms = b"".join([self._of_word(word) for _, word in _RUN.findall(chunk.decode())])
        elif chunk.isalpha() and chunk.islower() and len(chunk) <= _MAX_WORD:  # This is the commonest case.
            terms = crc32(self._stemmer.analyze(chunk.decode())[0].encode()).to_bytes(4, "little")
        elif chunk.isalpha() and (chunk.isupper() or chunk.istitle()):
            terms = self[chunk.lower()]
        else:
            terms = self._of_word(chunk.decode())
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        if len(chunk) <= _MAX_WORD:
            self[chunk] = terms
        return terms

    def _of_word(self, word: str) -> bytes:
        terms = b""
        for stem in self.stems(word):
            terms += crc32(stem.encode()).to_bytes(4, "little")
        if parts := _parts(word):
            terms += b"".join(map(self.__getitem__, map(str.encode, parts)))
        return terms

    def stems(self, word: str) -> Iterable[str]:
        """Usually one. An accented word also has the stem that it would have if typed without accents."""
        word = word.casefold().strip("_")[:_MAX_WORD]
        if word.isascii():
            return self._stemmer.analyze(word) if word.isalpha() else word.split()
        spellings = (word, _unaccented(word))
        return {_unaccented("".join(self._stemmer.analyze(spelling))) for spelling in spellings}


def stemmer_for(language: str) -> str:
    return language if language in _STEMMED else ENGLISH  # Technical Chinese is full of English words.


class Query(NamedTuple):
    words: list[Word]
    language: str


def parse(query: str, languages: list[str]) -> Query:
    """The content words of any text, as each of the folder's languages (commonest first) would index them."""
    query = _normalized(query[:_MAX_QUERY])
    runs = _RUN.findall(query)
    numbers = _DOTTED.findall(query)
    whole = {word for _, word in _RUN.findall(_DOTTED.sub(" ", query))}  # the words that are no part of those
    spaced = [word for _, word in runs if word]
    language = identify(" ".join(run for run, _ in runs if run) or query) or languages[0]
    in_code = {word for name in _CODE.findall(query) for _, word in _RUN.findall(name)}
    content = [word for word in spaced if word in in_code or not _is_filler(word, stemmer_for(language))]
    pieces = [piece for run, _ in runs for piece in _UNSPACED_FILLER.split(run) if piece]
    if not content and not pieces:
        content, pieces = spaced, [run for run, _ in runs if run]
    stemmers = [_query_terms(each) for each in set(map(stemmer_for, languages))]
    words: dict[tuple[int, ...], Word] = {}

    def add(terms: Iterable[int], required: bool, weight: float = 1.0) -> None:
        key = tuple(sorted(set(terms)))
        if key and (required or key not in words):
            words[key] = Word(key, required, weight)

    for word in content:
        parts = _parts(word)
        for each in (word, *parts):
            terms = (crc32(stem.encode()) for stemmer in stemmers for stem in stemmer.stems(each))
            is_shared = each is not word and len(content) <= FEW_WORDS
            if word in whole:
                add(terms, each is word, _PARTS_WEIGHT / len(parts) if is_shared else 1.0)
            else:
                add(terms, False, _DIGITS_WEIGHT)
    for number in numbers:  # 3.11.2 answers for 3.11, but 3.11 itself answers better.
        add([crc32(number.encode()), crc32(f"{number}.".encode())], True)
    for code in (*numbers, *_lettered_codes(query)):
        add([crc32(code.encode())], False)
    if pieces:
        # Unspaced text does not show where words end, so a pair is required only when it stands alone.
        alone = [run for run, _ in runs if len(run) == 2 and run in pieces]
        for term in _characters_and_pairs(pieces)[0].tolist():
            add([term], True, _UNSPACED_WEIGHT)
        required = _characters_and_pairs(alone)[1].tolist()
        for term in _characters_and_pairs([run for run, _ in runs if run])[1].tolist():
            add([term], term in required, _UNSPACED_WEIGHT)
    return Query(list(words.values()), language)


def _normalized(text: str) -> str:
    """A raised digit is first parted from the number before it, or 250¹ would become 2501."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFKC", _RAISED_AFTER_DIGIT.sub(r" \g<0>", text))


def _indexed_codes(text: str) -> list[str]:
    """Codes as wholes, since their parts are everywhere. 4.3.2 is also filed under "4.3."."""
    numbers = [number for number in _DOTTED.findall(text) if len(number) <= _MAX_WORD]
    starts = [number[: dot.end()] for number in numbers for dot in re.finditer(r"\.", number)][1:]
    return [*numbers, *starts, *_lettered_codes(text)]


def _lettered_codes(text: str) -> list[str]:
    codes = (code.lower() for code in _SHORT_PARTS.findall(text) if any(map(str.isdigit, code)))
    return [code for code in codes if not _DOTTED.fullmatch(code.removeprefix("v"))]


def _is_filler(word: str, language: str) -> bool:
    if len(word) > 1 and word.isupper():  # IT, US, WHO, NOT
        return False
    word = word.lower()
    return (language == ENGLISH and word in _ENGLISH_FILLER) or not _stop_words(language).analyze(word)


def _parts(word: str) -> list[str]:
    """`max_retries`, `AsyncClient` and `http2` are also found by their parts."""
    is_simple = word.startswith("0x") or word.isdigit() or (word.isalpha() and word[1:].islower())
    if is_simple or not word.isascii() or len(word) > _MAX_WORD:
        return []
    parts = _PART.findall(word)
    return parts if len(parts) > 1 else []


def _characters_and_pairs(runs: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """A character's term is its code point, and a pair's is a hash of the two."""
    points = np.frombuffer("\0".join(runs).encode("utf-32-le"), "<u4")
    left, right = points[:-1], points[1:]
    return points[points > 0], (left * np.uint32(0x9E3779B1) + right)[np.minimum(left, right) > 0]


def _unaccented(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word))


def _analyzer(step: Filter) -> TextAnalyzer:
    return TextAnalyzerBuilder(Tokenizer.raw()).filter(step).build()


@cache
def _stop_words(language: str) -> TextAnalyzer:
    return _analyzer(Filter.stopword(name_of(language).lower()))


@cache
def _query_terms(language: str) -> Terms:
    return Terms(language)
