"""The rule on addresses: a web page or a mailbox that an answer names is in its evidence."""

import re

from ..state import Issue

_ADDRESS = re.compile(r"(?:https?://|\bwww\.)[^\s<>\"'`\])，。；）]*[^\s<>\"'`\])，。；）.,;:!?*]")
_MAILBOX = r"(?!git@)[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}"
_PAGE = r"(?!www\.)(?:[\w-]+\.)+(?:com|org|net|gov|edu)/[\w/-]+"
_WITHOUT_SCHEME = re.compile(rf"(?<![\w./@+-])(?:{_MAILBOX}|{_PAGE})", re.ASCII | re.IGNORECASE)
_LOGIN = re.compile(r"(?<=://)[^/\\?#@\s]*@")  # It does not change where the address leads.
_SPELLED = re.compile(r" ?[(\[](at|dot)[)\]] ?", re.IGNORECASE)  # against spam
_HOST = re.compile(r"\w\.\w")  # "http://…" and "http://proxy:3128" lead nowhere
_STAND_IN = re.compile(r"(?:^|//|@)(?:[\w.-]*\.)?(?:example(?:\.\w+)?|localhost|127\.0\.0\.1)(?![\w.-])")


def addresses_in(text: str, outside_examples: str) -> list[str]:
    """In a command, what has no scheme may be a package or an image."""
    found = [*_ADDRESS.findall(text), *_WITHOUT_SCHEME.findall(outside_examples)]
    return [address for address in found if _HOST.search(address) and not _STAND_IN.search(address)]


def invented(addresses: list[str], known: str) -> list[Issue]:
    known = _SPELLED.sub(lambda word: "@" if word[1].lower() == "at" else ".", known)
    held = set(map(_page, _ADDRESS.findall(known)))
    held |= {re.sub(r"^https?://", "", address) for address in held}
    bare = set(map(_page, _WITHOUT_SCHEME.findall(re.sub(r"https?://|\bwww\.", " ", known.lower()))))
    return [
        Issue(kind="link", reason=f"The evidence does not have the address {address}")
        for address in addresses
        if _page(address) not in held and _page(address.lower()) not in bare
    ]


def _page(address: str) -> str:
    return _LOGIN.sub("", address).partition("#")[0].rstrip("/")
