"""Reading a report, and putting each of its claims through the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..corpus.folder import Folder
from ..corpus.formats import reader_of
from ..corpus.own_output import question_in
from ..errors import Unreadable
from ..review.examples import examples_in
from ..review.figures import shows_a_sum
from ..state import Issue
from ..text.lines import pointer
from .blocks import blocks
from .by_lines import check_lines, renumbered, wrong_if_shared
from .by_place import check_places
from .citations import Citation
from .findings import Finding, Fix, Reading, Unchecked, Uncited
from .landmarks import Landmark
from .leftovers import possible_sources
from .locating import chosen, stretches
from .naming import Names
from .own_form import is_own_form, own_statements
from .places import Places
from .scanning import Scanner
from .sources import Search, Sources
from .spreading import with_neighbours
from .statements import Reader, Statement
from .works import Works

NO_CLAIM = "No sentence cites it, so there is nothing to hold against it."


def sources_for(folder: Folder, file: Path | None, search: Search | None = None) -> Sources:
    """The file may lie among the documents, and its own quotes prove nothing."""
    return Sources(folder, [path for path in folder.paths() if folder.root / path != file], search)


def read_written(
    text: str, folder: Folder, file: Path | None, sources: Sources | None = None, own: bool = False
) -> Reading:
    places, sources = Places(folder, file and file.parent), sources or sources_for(folder, file)
    scanner = Scanner(Names(text, places, Works(sources)))
    found = own_statements(text, scanner) if own or is_own_form(text) else _statements(text, scanner)
    return _Checker(text, found, places, sources).reading()


def _statements(text: str, scanner: Scanner) -> list[Statement]:
    """Citations in code fences are examples. An entry that nothing refers to is a citation with no claim."""
    blanked, found = blocks(text)
    reader = Reader(blanked, scanner)
    reader.text = reader.references.read(text, blanked, found)
    reader.read(found)
    unused = [
        Statement("", reader.line_at(entry.start), list(entry.citations), span=(entry.start, entry.end))
        for entry in reader.references.entries
        if not entry.used
    ]
    return sorted([*with_neighbours(reader, found), *unused], key=lambda statement: statement.span)


class _Checker:
    def __init__(self, text: str, statements: list[Statement], places: Places, sources: Sources) -> None:
        self.text, self.statements, self.places, self.sources = text, statements, places, sources
        self.question = question_in(text)
        self.found = Reading([], [], [])
        self._moves: dict[Citation, list[tuple[int, tuple[int, int] | None]]] = {}
        claimed = [one for one in statements if one.text and not one.borrows]
        self._cited_text = "\n".join(one.text for one in claimed)
        # As when we wrote it, a claim may repeat a sum's result, and an example's names and values.
        self._worked = {one.text for one in claimed if one.own and shows_a_sum(one.text)}
        if any(one.own for one in claimed):
            self._worked |= set(examples_in(text))
        cited = {each for one in claimed for each in one.citations}
        self._used = {*cited, *(each.paths or each.written for each in cited)}

    def reading(self) -> Reading:
        for statement in self.statements:
            self.found.claims.extend(self._claims(statement))
        for citation, moves in self._moves.items():
            # A footnote serves several claims, which may not agree on where it should point.
            line, lines = moves[0]
            if lines and all(other == lines for _, other in moves):
                self.found.edits.extend(renumbered(self.text, citation, *lines))
                self.found.fixes.append(
                    Fix(line=line, old=str(citation), new=pointer(citation.written, *lines))
                )
        return self.found

    def _claims(self, statement: Statement) -> Iterator[Finding]:
        if statement.borrows:
            known = f"{self.question}\n{self._cited_text}"
            wrong = (
                [] if self.question is None else wrong_if_shared(statement, known, self.places, self.sources)
            )
            yield from wrong
            self._uncited(statement, not wrong)
            return
        doubtful = [] if statement.own else list(possible_sources(statement.text))
        for name in doubtful:
            self._unchecked(
                statement, Citation(name), "It may be a source, and no file in the folder has this title."
            )
        if doubtful and statement.scope == "shared":  # It seems to have a source of its own.
            statement = replace(statement, scope="near")
        worked = () if statement.support == "quoted" else self._worked - {statement.text}
        context = "\n".join([statement.context, *worked])
        usable = list(dict.fromkeys(self._usable(statement)))
        is_partial = len(usable) < len(set(statement.citations))
        checked = replace(statement, context=context, citations=usable)
        if (
            not statement.text
            and not statement.own
            and all(each.guessed and each in self._used for each in statement.citations)
        ):
            return
        if statement.scope == "own" and all(each.has_lines for each in usable) and (usable or statement.own):
            finding, moves = check_lines(checked, self.question, self.places, self.sources)
            for citation in usable:
                self._moves.setdefault(citation, []).append((statement.line, moves.get(citation)))
            yield finding
        elif usable:
            if statement.scope == "shared" and usable[0].has_lines:  # Lines are too few to back a paragraph.
                checked.scope = "near"
            elif is_partial and statement.scope != "near":
                checked.scope = "partial"
            finding = check_places(checked, self.question, self.places, self.sources)
            if statement.text or finding.issues or statement.own:
                yield finding
            else:
                for each in (one for one in usable if (one if one.landmark else one.paths) not in self._used):
                    self._unchecked(statement, each, NO_CLAIM)
        else:
            self._uncited(statement, not statement.citations or statement.scope == "near")

    def _usable(self, statement: Statement) -> Iterator[Citation]:
        """The citations that can be followed, or that fail the claim. The others are noted as unchecked."""
        is_own = statement.scope in ("own", "passing")
        for citation in dict.fromkeys(statement.citations):
            if citation.guessed and not citation.problem:
                citation = chosen(citation, f"{statement.row} {statement.text}", self.places, self.sources)
            fault = None if citation.problem else stretches(citation, self.places, self.sources)
            problem = citation.problem
            if isinstance(fault, Issue) and not (statement.scope == "own" and _is_its_fault(citation, fault)):
                reason = fault.reason.removeprefix(f"{citation}: ")
                problem = reason[0].upper() + reason[1:]
            if not problem:
                yield citation
                yield from () if statement.own or statement.support else self._as_pages(citation)
            elif statement.scope != "near" and (
                statement.text or citation.written not in self._used or not is_own
            ):
                self._unchecked(statement, citation, problem)

    def _as_pages(self, citation: Citation) -> Iterator[Citation]:
        """We mean a line by `a.pdf:3`, and other writers mean a page."""
        if citation.has_lines and len(citation.paths) == 1 and reader_of(citation.written).extracts:
            numbers = str(citation).rpartition(":")[2]
            pages = Landmark(f"p. {numbers}", "page", numbers)
            paged = Citation(citation.written, citation.paths, landmark=pages)
            with suppress(Unreadable):
                yield from [paged] if self.sources.regions(citation.paths[0]).of(pages) else []

    def _unchecked(self, statement: Statement, citation: Citation, reason: str) -> None:
        self.found.unchecked.append(
            Unchecked(
                line=statement.line,
                text=" ".join(str(citation).split()),
                reason=reason,
                claim=statement.text,
                span=statement.span,
            )
        )

    def _uncited(self, statement: Statement, counts: bool) -> None:
        if counts and statement.text:
            self.found.uncited.append(
                Uncited(line=statement.line, text=statement.text, span=statement.span, about=statement.about)
            )


def _is_its_fault(citation: Citation, fault: Issue) -> bool:
    """A file that is only named may be a scan, or have a namesake, and the claim still be right."""
    return citation.has_lines or (citation.landmark is not None and fault.kind != "unreadable_file")
