"""Source and config files. Definitions and sections serve as headings."""

import re

from .structure import Heading, Structure

_DEFINITION = re.compile(
    r"([ \t]{0,8})(?:(?:export|default|public|private|protected|static|abstract|final|async|pub)[ \t]+)*"
    r"(?:def|class|function|func|fn|interface|struct|enum|trait|impl|module)[ \t]+(?:\([^()]*\) )?(\w+)"
)
_SECTION = re.compile(r"\[+([^\[\]]+)\]+[ \t]*$")
_TOP_KEY = re.compile(r"([\w.-]+):")
_PREAMBLE = ("@", "#", "//", "/*", "*")


def read_source(lines: list[str]) -> Structure:
    found = Structure(lines)
    inside = False
    for number, line in enumerate(lines):
        if definition := _DEFINITION.match(line):
            first = number
            while first and lines[first - 1].lstrip().startswith(_PREAMBLE):
                first -= 1
            found.headings.append(Heading(first, len(definition[1]) + 1, definition[2]))
            inside = True
        elif inside and line[:1].isalpha():  # back at the top level
            found.headings.append(Heading(number, 1, ""))
            inside = False
    return found


def read_ini(lines: list[str]) -> Structure:
    sections = enumerate(map(_SECTION.match, lines))
    return Structure(lines, [Heading(number, 1, match[1]) for number, match in sections if match])


def read_yaml(lines: list[str]) -> Structure:
    """A top-level key heads the lines under it. A run of `key: value` lines has no heading."""
    found = Structure(lines)
    for number, key in enumerate(map(_TOP_KEY.match, lines)):
        if key and not lines[number][key.end() :].strip():
            found.headings.append(Heading(number, 1, key[1]))
        elif key and found.headings and found.headings[-1].title:
            found.headings.append(Heading(number, 1, ""))
    return found
