"""The first message of a conversation: its task, with the evidence that code could find beforehand."""

from itertools import chain, zip_longest

from ..corpus.corpus import Corpus
from ..models.exhibits import as_data
from ..runtime.step import Step
from ..state import HEADLINE, Claim, Evidence, Work
from ..tools.documents import search
from ..tools.todos import as_line, queries_of
from .prompt_parts import claim_line, language_rule, question_lines, shortened

HITS_FOR_A_LONE_TODO = 6
HITS_FOR_A_TODO = 4
OUTLINE_HEAD = 100  # characters
HEADLINE_RULE = "no surer than the claims: say what is only inferred, conflicting or not found"


def first_evidence(work: Work, corpus: Corpus, step: Step) -> list[Evidence]:
    """Best hits first, across todos and queries, so that what a small prompt drops is the least useful."""
    hits = HITS_FOR_A_LONE_TODO if len(work.todos) == 1 else HITS_FOR_A_TODO
    absences: list[Evidence] = []
    for_todos = []
    for todo in work.todos:
        matched, unmatched = [], []
        for query in [] if step.workspace.toolbox.is_for_user_tools(todo) else queries_of(todo, work.brief):
            passages, absent = search(corpus, query, hits)
            step.log("search", query, todos=[todo["id"]])
            step.meter.add(tool_calls=1)
            (unmatched if absent else matched).append(passages)
            absences += absent
        # Where no passage has all of a query's words, its hits after the first are seldom of use.
        spare = [passages[:1] for passages in unmatched] if matched else unmatched
        for_todos.append(_interleaved([*matched, *spare])[:hits])
    return [*absences, *_interleaved(for_todos)]


def _interleaved(lists: list[list[Evidence]]) -> list[Evidence]:
    return list({item.digest(): item for item in chain(*zip_longest(*lists)) if item}.values())


def task_text(work: Work, corpus: Corpus | None) -> str:
    task = _execute_lines(work) if work.task == "execute" else _revise_lines(work)
    if corpus and not work.brief.options.plan:  # no planner has put the question into the documents' language
        task.append(f"Documents: {corpus.outline(OUTLINE_HEAD).splitlines()[0]}.")
    return as_data("\n".join([*question_lines(work.brief), *task, language_rule(work.brief)]))


def _execute_lines(work: Work) -> list[str]:
    lines = [f"Your todos{'' if work.whole_plan else ' (others do the rest)'}:"]
    lines += [
        f"{todo['id']}: {todo['content']}".replace(f": {work.brief.question}", ": answer the question")
        for todo in work.todos
    ]
    if work.findings:
        found = [_with_citations("-", claim, work) for claim in work.findings]
        lines += ["Found so far:", *shortened(found, work.brief.options.context_tokens // 4)]
    if work.later:
        lines += ["Planned for later:", *map(as_line, work.later)]
    rows, columns = work.layout.rows, work.layout.columns
    if work.layout.table:
        lines.append(
            f'The answer is a table. Give each claim a "row"{_one_of(rows)} '
            f'and a "column"{_one_of(columns)}, and fill every cell of your todos.'
        )
    elif not work.brief.options.plan:
        lines.append('If a table is wanted, give each claim a "row" and a "column".')
    if work.whole_plan:
        lines.append(
            f'With several claims add "headline":"the answer in a sentence", {HEADLINE_RULE}, '
            'and "rests_on":[1,2], the claims that it needs. Add "form":"paragraph" or "steps" if asked for.'
        )
    return lines


def _revise_lines(work: Work) -> list[str]:
    lines = []
    for number, claim in enumerate(work.flagged, 1):
        lines += [_with_citations(f"c{number}", claim, work), *_problems(claim)]
    if work.findings:
        headline = next(claim for claim in work.findings if claim.id == HEADLINE)
        lines += [f"Headline: {headline.text}", *_problems(headline)]
        if others := [claim_line("-", claim) for claim in work.findings if claim is not headline]:
            lines += ["It also rests on:", *shortened(others, work.brief.options.context_tokens // 4)]
        lines.append(
            f'If the headline has a problem or no longer fits, add a new "headline", {HEADLINE_RULE}.'
        )
    return ["Flagged:" if work.flagged else 'Only the headline is flagged: leave "claims" empty.', *lines]


def _problems(claim: Claim) -> list[str]:
    return [f"  problem: {' '.join(issue.reason.split())}" for issue in claim.issues]


def _with_citations(name: str, claim: Claim, work: Work) -> str:
    cited = [
        f"e{number}" for number, item in enumerate(work.shown, 1) if item and item.digest() in claim.evidence
    ]
    return claim_line(name, claim, " ".join(cited))


def _one_of(names: list[str]) -> str:
    return f" ({' | '.join(names)})" if names else ""
