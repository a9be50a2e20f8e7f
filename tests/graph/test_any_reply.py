"""Seeded jumbles of Markdown, as drafts and as revisions, through the whole graph and every renderer."""

import random

import pytest
from player import Player, claims_of, todo

BLOCKS = [
    *["Some days stay.", "You keep 5 days {1}.", "You keep 15 days {1}. Then more {~2}. And so on.", "{2}"],
    *[
        "Pets are not covered {?}.",
        "They differ {!1,2}.",
        "Zebras fly {99}.",
        "## Limit",
        "## Limit {1}",
        "#",
    ],
    *[
        "Do this {1-2}:",
        "- one\n- two {2}\n  - three",
        "3. one {1}\n\n   ```\n   go\n   ```\n4. two",
        "- [ ] {1}",
    ],
    *[
        "> A quote {1}\n> - in it",
        "```sh\nmake {1}\n```",
        "---",
        "-",
        "- - deep {1}",
        "- ## Title\n- > so {1}",
    ],
    *["| a | b |\n|-|-|\n| row | 5 {1} |\n| | |\n| 15 days | yes |", "| a | b |\n|-|-|\n| row | {1} |"],
    *[
        "| only {1} |\n|-|",
        "- | a | b |\n  |-|-|\n  | c | d {2}. More {~1} |",
        "**Bold {1}** [link {2}](x)",
        "",
    ],
]


@pytest.mark.parametrize("seed", range(15))
def test_any_draft_and_revision_ends_with_every_printed_claim_judged(endpoint, cli, docs, seed):
    def jumble(request, most=6):
        dice = random.Random(f"{seed} {most} {request.text.partition('Question')[2]}")
        return "\n\n".join(dice.choices(BLOCKS, k=dice.randint(1, most)))

    def draft(request):
        return f"{jumble(request)}\n\nDays stay {{1}}."

    def revise(request):
        names = random.Random(seed).sample([*claims_of(request)], k=(len(claims_of(request)) + 1) // 2)
        return "\n".join(f"{name}: {jumble(request, 1 + at % 3)}" for at, name in enumerate(names))

    def review(request):
        dice, names = random.Random(seed), [*claims_of(request)]
        faults = [{"claim": name, "verdict": "overclaim"} for name in names if dice.random() < 0.3]
        return {"sound": names, "faults": faults, "gaps": ["sick leave"] * (seed % 3 == 0)}

    todos = [todo("t1", "unused days"), todo("t2", "sick leave", "t1")][: 1 + seed % 2]
    endpoint.script = Player(*todos, execute=draft, compose=draft, revise=revise, review=review)
    saved = [part for suffix in ("md", "html", "docx") for part in ("-o", f"a.{suffix}")]
    ran = cli("ask", "How many unused days stay?", "--docs", docs, "--yes", "--json", *saved)
    assert ran.status in (0, 1), ran.err
    printed = [*ran.json["claims"], *ran.json["titles"]]
    assert len({claim["id"] for claim in printed}) == len(printed)
    assert all(claim["text"] and claim["review"] != "rules_only" for claim in printed)
    for claim in ran.json["claims"]:
        assert claim["citations"] or claim["support"] == "not_found" or claim["review"] == "failed"
        assert claim["review"] == "failed" or "15 days" not in claim["text"]
