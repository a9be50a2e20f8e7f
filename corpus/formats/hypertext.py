"""HTML as a browser shows it, for books, e-mail and what Word embeds. An HTML file is read by `markup`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import lxml.etree as etree  # pyright: ignore[reportMissingImports]

from ...errors import Unreadable
from .container import Element, name_of
from .counting import STYLES, counted
from .equations import from_mathml
from .flow import BULLET, Cell, Grid, Item, Number, Paragraph, Run, labelled, written
from .limits import MAX_DEPTH, TOO_DEEP
from .symbols import in_font

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary td th tr ul""".split()  # noqa: SIM905
)
_UNSEEN = ("head", "script", "style", "template", "title", "rp", "xml")
_TAG_STYLES = {
    "sup": "vertical-align:super",
    "sub": "vertical-align:sub",
    "pre": "white-space:pre",
    **dict.fromkeys(("s", "strike", "del"), "text-decoration:line-through"),
}
_LIST_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_LIST_STYLES |= {"lower-roman": "i", "upper-roman": "I", "none": ""}
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:]++)((?:\s[^<>]*)?)/>", re.IGNORECASE)  # XHTML has `<title/>`.
_CONDITIONAL = re.compile(
    r"@media[^{}]*+\{(?:[^{}]*+\{[^{}]*+\})*+\s*+\}|/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL
)
_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|meta|body|table|div|style)",
    re.I,
)


class _Look(NamedTuple):
    shift: int = 0
    struck: bool = False
    font: str = ""
    keeps_lines: bool = False
    indent: int = 0


def is_html(data: bytes) -> bool:
    return bool(_OPENING.match(data))


def parse(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", re.sub(r"[\x00-\x08]|(?i:</(?:body|html)\s*>)", "", text))
    root = etree.fromstring(markup.encode(errors="replace") + b"<p>", parser)
    if root.xpath(f"boolean({'*/' * MAX_DEPTH}*)"):
        raise Unreadable(TOO_DEEP)
    return root


def items_of(root: Element, style_sheets: Iterable[str] = ()) -> list[Item]:
    sheets = [*style_sheets, *(style.text or "" for style in root.iter("style"))]
    return _Page(_rules(sheets)).read(root, _Look())


class _Page:
    def __init__(self, rules: dict[str, str]) -> None:
        self._rules = rules
        self._items: list[Item] = []
        self._runs: list[Run] = []
        self._label = ""  # of the list item that has had no text yet
        self._counts: list[int] = []  # one for each open list
        self._styles: list[str] = []

    def read(self, element: Element, look: _Look) -> list[Item]:
        self._visit(element, look)
        self._end_paragraph(look)
        return self._items

    def _visit(self, element: Element, outer: _Look) -> None:
        name, style = name_of(element), self._style(element)
        if name in _UNSEEN or _is_hidden(element, style):
            return
        look = _look(outer, style, element.get("face"))
        if name == "table":
            self._end_paragraph(outer)
            self._add_table(element, look)
        elif name.rpartition(":")[2] == "math":
            self._runs.append(Run(from_mathml(element)))
        elif name == "br":
            self._runs.append(Run("\n"))
        elif name == "input" and element.get("type") in ("checkbox", "radio"):
            self._runs.append(Run("☑ " if "checked" in element.attrib else "☐ "))
        elif name == "input" and element.get("type") not in ("hidden", "password"):
            self._runs.append(Run(f" {element.get('value', '')} "))
        elif name == "select":
            chosen = element.xpath(".//option[@selected]") or element.xpath("(.//option)[1]")
            self._runs.append(Run(f" {', '.join(each.text or '' for each in chosen)} "))
        elif name == "rt":
            self._runs.append(Run(f"({''.join(element.itertext())})"))
        elif name in _BLOCKS or style.get("display") == "block":
            self._end_paragraph(outer)
            self._visit_block(element, look, style)
        else:
            self._visit_children(element, look)

    def _visit_block(self, element: Element, look: _Look, style: dict[str, str]) -> None:
        name = name_of(element)
        if name in ("ol", "ul"):
            kind = style.get("list-style-type", style.get("list-style", ""))
            kind = _LIST_STYLES.get(kind, str(element.get("type", "1")))
            self._styles.append(kind if name == "ol" else BULLET)
            self._counts.append(_whole(element.get("start"), 1) - 1)
            look = look._replace(indent=len(self._counts))
        elif name == "li" and self._counts:
            self._counts[-1] = _whole(element.get("value"), self._counts[-1] + 1)
            kind = self._styles[-1]
            self._label = f"{counted(self._counts[-1], STYLES[kind])}." if kind in STYLES else BULLET
        self._visit_children(element, look)
        self._end_paragraph(look, int(name[1]) if re.fullmatch(r"h\d", name) else None)
        if name in ("ol", "ul"):
            self._label = ""
            del self._counts[-1], self._styles[-1]

    def _visit_children(self, element: Element, look: _Look) -> None:
        self._add_text(element.text, look)
        for child in element:
            self._visit(child, look)
            self._add_text(child.tail, look)

    def _add_text(self, text: str | None, look: _Look) -> None:
        if text:
            text = text if look.keeps_lines else text.replace("\n", " ")
            self._runs.append(Run(in_font(text, look.font), look.shift, look.struck))

    def _end_paragraph(self, look: _Look, level: int | None = None) -> None:
        if text := written(self._runs):
            number = Number(self._label, "list", look.indent) if self._label.endswith(".") else None
            self._items.append(Paragraph(labelled(self._label, text), level, number, look.indent))
            self._label = ""
        self._runs = []

    def _add_table(self, table: Element, look: _Look) -> None:
        rows: list[list[Cell]] = []

        def gather(parent: Element, look: _Look) -> None:
            for child in parent:
                name, style = name_of(child), self._style(child)
                if _is_hidden(child, style):
                    continue
                if name in ("td", "th"):
                    rows.extend([] if rows else [[]])
                    spans = (max(1, min(_whole(child.get(key), 1), 1000)) for key in ("colspan", "rowspan"))
                    rows[-1].append(Cell(_Page(self._rules).read(child, look), *spans))
                elif name in ("tr", "thead", "tbody", "tfoot", "form"):
                    rows.extend([[]] * (name == "tr"))
                    gather(child, _look(look, style))
                else:
                    self._items += _Page(self._rules).read(child, look)

        gather(table, look)
        self._items.append(Grid(rows, len(table.findall("thead/tr"))))

    def _style(self, element: Element) -> dict[str, str]:
        name = name_of(element)
        classes = [f"{tag}.{each}" for tag in ("", name) for each in element.get("class", "").split()]
        rules = (self._rules.get(selector, "") for selector in (name, *classes))
        text = ";".join([_TAG_STYLES.get(name, ""), *rules, element.get("style", "")]).lower()
        pairs = (each.partition(":") for each in text.split(";") if each)
        return {key.strip(): value.partition("!")[0].strip() for key, _, value in pairs}


def _rules(sheets: list[str]) -> dict[str, str]:
    """Declarations by their selector. Only a tag, a class or both is ever looked up."""
    rules: dict[str, str] = {}
    for rule in _CONDITIONAL.sub("", "\n".join(sheets)).split("}"):
        selectors, _, declarations = rule.rpartition("{")
        for selector in map(str.strip, selectors.rpartition(";")[2].split(",")):
            rules[selector] = f"{rules.get(selector, '')};{declarations}"[-2000:]
    return rules


def _is_hidden(element: Element, style: dict[str, str]) -> bool:
    return "hidden" in element.attrib or style.get("display") == "none" or style.get("visibility") == "hidden"


def _look(outer: _Look, style: dict[str, str], face: str | None = None) -> _Look:
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    # Small text is often raised by an offset, as in normalize.css and in LibreOffice's books.
    offset = re.fullmatch(r"(-?)0?\.[2-9]\d*em", style.get("top", "")) if "font-size" in style else None
    moved = (1 if offset[1] else -1) if offset else outer.shift
    return outer._replace(
        shift={"super": 1, "sub": -1}.get(style.get("vertical-align", ""), moved),
        struck=outer.struck or "line-through" in decoration,
        font=style.get("font-family", face or outer.font).partition(",")[0],
        keeps_lines=outer.keeps_lines or style.get("white-space", "").startswith("pre"),
    )


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else default
