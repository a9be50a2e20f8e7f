"""An equation on one line, from Office's markup or from MathML: (a+b)/2, x², √(n)."""

import re

from .container import Element, name_of
from .flow import shifted

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_ONE_TERM = re.compile(r"[\d.,]+|[^\W\d]+|\([^()]*\)")


def from_office(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(from_office, element.iterfind(_MATH + name)))

    def setting(name: str, default: str) -> str:
        found = element.find(f"*/{_MATH}{name}")
        return default if found is None else found.get(f"{_MATH}val", "")

    match name_of(element):
        case "t":
            return element.text or ""
        case "del" | "moveFrom":
            return ""
        case "f":
            bar = " choose " if setting("type", "") == "noBar" else "/"
            return _fraction(part("num"), bar, part("den"), element)
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return " " + _scripts("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripts(part("e"), part("lim"), "")
        case "limUpp":
            return _scripts(part("e"), "", part("lim"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            inner = setting("sepChr", "|").join(map(from_office, element.iterfind(f"{_MATH}e")))
            return setting("begChr", "(") + inner + setting("endChr", ")")
        case "func":
            return f"{part('fName')} {_grouped(part('e'))}"
        case "acc":
            return _grouped(part("e")) + setting("chr", "\u0302")
        case "bar":
            return _grouped(part("e")) + "\u0305"
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(filter(None, map(from_office, element)))
        case "mr":
            return ", ".join(map(from_office, element))
    return "".join(map(from_office, element))


def from_mathml(element: Element) -> str:
    name = name_of(element).rpartition(":")[2]
    if name.startswith("annotation") or name == "mphantom":
        return ""
    parts = [from_mathml(child) for child in element]
    first, second, third, *_ = *parts, "", "", ""
    match name:
        case "mfrac":
            return _fraction(first, "/", second, element)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable" | "mtr":
            return ("; " if name == "mtable" else ", ").join(parts)
    return (element.text or "").strip() + "".join(parts)


def _fraction(above: str, bar: str, below: str, element: Element) -> str:
    """Beside other terms it is bracketed, or one and a half would read as 11/2."""
    text = _grouped(above) + bar + _grouped(below)
    others = (
        each for each in element.getparent() if each is not element and "".join(each.itertext()).strip()
    )
    return text if next(others, None) is None else f"({text})"


def _scripts(base: str, below: str, above: str) -> str:
    raised = shifted(above, 1)
    if raised == above and above.strip("′″'°*"):  # Here "e" is an exponent, and not an ordinal's ending.
        raised = f"^({above})"
    return _grouped(base) + shifted(below, -1) + raised


def _root(inner: str, degree: str) -> str:
    return f"{' ' * bool(degree)}{shifted(degree, 1)}√({inner})"


def _grouped(text: str) -> str:
    return text if len(text) < 2 or _ONE_TERM.fullmatch(text) else f"({text})"
