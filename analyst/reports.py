"""Turning a model's draft into claims. Only evidence that this conversation showed can be cited."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ..answer.marks import ADVICE, Mark
from ..corpus.corpus import Corpus
from ..models.exhibits import Exhibits, Line, lines_of
from ..models.replies import BadReply
from ..review.content_words import content_words
from ..review.rules import check_claim, source_text
from ..state import Absence, Brief, Claim, Evidence, Issue, Passage, Todo, Work, merge_todos
from .backing import bases_of, marks_of
from .citing import Citer
from .drafts import Sentence, read_draft

UNKNOWN_EVIDENCE = Issue(kind="unknown_evidence", reason="It cites evidence that was never shown.")
LINES_ADDED = 3  # to a citation that lacks a name or a figure which its passage has


def own_todos(work: Work) -> list[Todo]:
    """The group's todos that still want a report."""
    own = {todo["id"] for todo in work.todos}
    return [t for t in merge_todos(work.todos, work.changes) if t["id"] in own and t["status"] != "dropped"]


@dataclass
class ClaimMaker:
    exhibits: Exhibits
    brief: Brief
    corpus: Corpus | None
    cited: dict[str, Evidence] = field(default_factory=dict)  # what the claims made so far cite
    of_one_file: bool = False

    def read(self, markdown: str) -> list[Sentence]:
        shown = [item for item in self.exhibits.shown if item and not isinstance(item, Absence)]
        paths = [item.path for item in shown if isinstance(item, Passage)]
        return read_draft(markdown, "\n".join([self.brief.question, *(item.quote for item in shown)]), paths)

    def draft(self, markdown: str, name: str, todos: Sequence[Todo], prefix: str) -> list[Claim]:
        """A whole draft. Its claims' ids start with `prefix`."""
        sentences = self.read(markdown)
        if not any(one.mark for one in sentences):
            raise BadReply("no sentence has a mark such as {3} or {?}" if sentences else "it is empty")
        marks = marks_of(sentences)
        bases, claims = bases_of(sentences, marks), []
        for at, (one, mark) in enumerate(zip(sentences, marks, strict=True)):
            spot = one.spot.but(
                draft=name, block=f"{prefix}-{one.spot.block}", order=[at], title=one.is_title
            )
            rests_on = [f"{prefix}-{other + 1}" for other in bases.get(at, [])]
            blank = Claim(id=f"{prefix}-{at + 1}", text="", support="stated", spot=spot, rests_on=rests_on)
            claim = self.filled(blank, one, mark)
            claims.append(claim.but(todo=_owner(claim, [self.cited[name] for name in claim.evidence], todos)))
        return claims

    def filled(self, claim: Claim, sentence: Sentence, mark: Mark | None) -> Claim:
        """The claim with this wording, and this mark's support and evidence if there is one."""
        styled = any(run != type(run)(text=run.text) for run in sentence.runs)
        claim = claim.but(
            text=sentence.text, runs=sentence.runs if styled else [], review=None, issues=[], leads=[]
        )
        if mark is None:
            return claim
        lines = [self.exhibits.lines[n] for n in mark.numbers if n in self.exhibits.lines]
        unknown = len(lines) < len(mark.numbers)
        if sentence.spot.kind != "code":
            lines = self._widened(claim, lines if sentence.mark else _own_lines(claim.text, lines))
        else:
            lines += _copied_below(claim.text, lines)
        evidence = self._citer.cite(lines)
        if mark.support == "not_found":
            evidence += [item for item in self.exhibits.shown if isinstance(item, Absence)]
        self.cited |= {item.digest(): item for item in evidence}
        return claim.but(
            support=mark.support,
            evidence=[item.digest() for item in evidence],
            rests_on=claim.rests_on if mark == ADVICE and claim.spot else [],
            spot=claim.spot and claim.spot.but(advice=mark == ADVICE),
            issues=[UNKNOWN_EVIDENCE] if unknown else [],
        )

    def _widened(self, claim: Claim, lines: list[Line]) -> list[Line]:
        """A model often cites the sentence, and takes a name or a figure from the one beside it."""

        def faults(chosen: list[Line]) -> int:
            return len(
                check_claim(claim.text, "stated", [line.alone for line in chosen], self.brief.question)
            )

        for _ in range(LINES_ADDED):
            if not lines or not (before := faults(lines)):
                break
            near = [other for line in lines for other in lines_of(line.source) if other not in lines]
            near.sort(key=lambda other: min(abs(other.place[1] - line.place[1]) for line in lines))
            better = next((other for other in dict.fromkeys(near) if faults([*lines, other]) < before), None)
            if better is None:
                break
            lines = [*lines, better]
        return lines

    @cached_property
    def _citer(self) -> Citer:
        return Citer(self.corpus, self.of_one_file)


def _own_lines(text: str, lines: list[Line]) -> list[Line]:
    """Of the lines that back a whole list, those that share a word with this item, if one has most."""
    words = content_words(text)
    shares = [len(words & content_words(line.text)) / max(len(words), 1) for line in lines]
    return [line for line, share in zip(lines, shares, strict=True) if share or max(shares) < 3 / 4]


def _copied_below(code: str, lines: list[Line]) -> list[Line]:
    """A model may mark just the source's lead-in, though it copies the snippet under that."""
    own = {line.strip() for line in code.split("\n")}
    below = [below for line in lines for above, below in pairwise(lines_of(line.source)) if above == line]
    return [one for one in below if own.issuperset(map(str.strip, one.text.split("\n")))]


def _owner(claim: Claim, cited: Sequence[Evidence], todos: Sequence[Todo]) -> str:
    if claim.rests_on:
        return ""
    words = content_words(" ".join([claim.text, *map(source_text, cited)]))

    def shared(todo: Todo) -> int:
        return len(words & content_words(" ".join([todo["content"], *todo.get("queries", [])])))

    return max(todos, key=shared)["id"] if todos else ""
