"""Small office files, written from their markup."""

import io
import zipfile

from chapterverse.corpus import formats

OOXML = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "w": f"{OOXML}/wordprocessingml/2006/main",
    "r": f"{OOXML}/officeDocument/2006/relationships",
    "m": f"{OOXML}/officeDocument/2006/math",
    "mc": f"{OOXML}/markup-compatibility/2006",
    "a": f"{OOXML}/drawingml/2006/main",
    "c": f"{OOXML}/drawingml/2006/chart",
    "p": f"{OOXML}/presentationml/2006/main",
    "xlink": "http://www.w3.org/1999/xlink",
    **{
        name: f"urn:oasis:names:tc:opendocument:xmlns:{name.replace('draw', 'drawing')}:1.0"
        for name in ("office", "text", "table", "style", "draw", "presentation")
    },
}


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def root(tag, inner, attributes=""):
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f'<{tag} xmlns="{OOXML}/spreadsheetml/2006/main" {declared} {attributes}>{inner}</{tag}>'


def links(*pairs):
    """Each is a kind and a target. The target is also its id."""
    kinds = NAMESPACES["r"]
    inner = "".join(f'<Relationship Id="{to}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in pairs)
    return f"<Relationships>{inner}</Relationships>"


def package(main, linked=(), **others):
    """`linked` are the kind, name and content of each part that the main one refers to."""
    return {
        "_rels/.rels": links(("officeDocument", "main.xml")),
        "main.xml": main,
        "_rels/main.xml.rels": links(*((kind, name) for kind, name, _ in linked)),
        **{name: content for _, name, content in linked if content is not None},
        **others,
    }


def word(body, linked=(), **parts):
    own = [(kind, f"{kind}.xml", root(f"w:{kind}", inner)) for kind, inner in parts.items()]
    return zipped(package(root("w:document", f"<w:body>{body}</w:body>"), [*own, *linked]))


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def paragraph(*runs, look=""):
    inner = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{look}</w:pPr>{inner}</w:p>"


def cell(content, look=""):
    return f"<w:tc><w:tcPr>{look}</w:tcPr>{content if content.startswith('<') else paragraph(content)}</w:tc>"


def table(*rows):
    cells = ("".join(each if each.startswith("<w:tc>") else cell(each) for each in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def level(depth, text, style="decimal", more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/>{more}</w:lvl>'
    )


def numbered(text, depth=0, series=1):
    return paragraph(text, look=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{series}"/></w:numPr>')


def numbering(*levels, more=""):
    return (
        f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
        f'<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>{more}'
    )


def opendocument(body, styles="", **others):
    inner = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return zipped({"content.xml": root("office:document-content", inner), **others})


def lines_of(name, data):
    return [line for line in formats.read(name, data).lines if line]


def passage_with(document, text):
    number = next(number for number, line in enumerate(document.lines, 1) if text in line)
    return document.passage(number, number)
