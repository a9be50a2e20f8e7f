"""The first message of a conversation: its task. It is written for each call, as its marks may change."""

from ..answer.claims import under_titles
from ..corpus.corpus import Corpus
from ..models.exhibits import Exhibits
from ..review.cases import problem_lines, question_lines
from ..state import Absence, Claim, Work
from ..tools.todos import as_line
from .prompt_parts import claim_line, language_rule, outline_head, shortened


def task_text(work: Work, corpus: Corpus | None, exhibits: Exhibits) -> str:
    task = _execute_lines(work, exhibits) if work.task == "execute" else _revise_lines(work, exhibits)
    if corpus and not work.brief.options.plan:  # no planner has put the question into the documents' language
        task.append(f"{outline_head(corpus)}.")
    return "\n".join([*question_lines(work.brief), *task, language_rule(work.brief)])


def named_claims(work: Work) -> dict[str, Claim]:
    """What a revision may change: the flagged claims, and the rest of the answer if it was given that."""
    claims = [*work.findings, *work.flagged]
    claims.sort(
        key=lambda one: (bool(one.spot), one.spot and (not one.spot.draft, one.spot.draft, one.spot.order))
    )
    return {f"c{number}": claim for number, claim in enumerate(claims, 1)}


def _execute_lines(work: Work, exhibits: Exhibits) -> list[str]:
    lines = [f"Your todos{'' if work.whole_plan else ' (others do the rest, so cover only these)'}:"]
    lines += [
        f"{todo['id']}: {todo['content']}".replace(f": {work.brief.question}", ": answer the question")
        for todo in work.todos
    ]
    if work.findings:
        found = [claim_line("-", claim, work.evidence, exhibits) for claim in under_titles(work.findings)]
        lines += ["Found so far:", *shortened(found, work.brief.options.context_tokens // 4)]
    if work.brief.files and any(isinstance(item, Absence) for item in work.shown):
        lines.append(f"Each search has covered all {work.brief.files} files, with their code.")
    if work.later:
        lines += ["Planned for later:", *map(as_line, work.later)]
    return lines


def _revise_lines(work: Work, exhibits: Exhibits) -> list[str]:
    lines = ["The answer:"]
    for name, claim in named_claims(work).items():
        lines.append(claim_line(name, claim, work.evidence, exhibits))
        lines += problem_lines(claim.issues)
    return lines
