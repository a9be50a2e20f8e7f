"""A model's part in checking claims that cite a page or a file."""

import re

import pytest

PLANT = "The Leeds plant employs 1,250 welders"


@pytest.fixture
def judged(cli, endpoint, papers, tmp_path):
    """The model finds `verdict` where a claim's own lines have `words`, and else nothing."""

    def run(text, words, verdict="supported"):
        def script(request):
            holders = {int(n) for n, line in re.findall(r"(?m)^(\d+)\| (.*)", request.text) if words in line}
            verdicts = []
            for claim, mark in re.findall(r"(?m)^c(\d+) \{(.*?)\}", request.text):
                spans = [(int(a), int(b or a)) for a, b in re.findall(r"(\d+)-?(\d*)", mark)]
                lines = [n for n in holders if any(a <= n <= b for a, b in spans)]
                verdicts.append({"claim": claim, "lines": lines, "verdict": verdict if lines else "absent"})
            return {"verdicts": verdicts}

        endpoint.script = script
        (tmp_path / "report.md").write_text(text)
        return cli("check", tmp_path / "report.md", "--docs", papers.root, "--json")

    return run


def test_the_model_sees_the_whole_page_and_names_the_lines(judged, endpoint):
    (claim,) = judged("# Sites\n\nIts staff is large (annual-report.pdf, p. 3).", "welders").json["claims"]
    assert (claim["review"], claim["citations"][0]["page"]) == ("passed", 3)
    assert claim["citations"][0]["highlights"] == [f"{PLANT} and fitters."]
    (request,) = endpoint.requests
    assert ["1998" in request.text, "Sites" in request.text, "pumps" in request.text] == [True, True, False]


def test_a_rule_only_advises_the_model(judged, endpoint):
    ran = judged("The Leeds plant employs 7,777 welders (annual-report.pdf, p. 3).", "welders")
    assert (ran.status, "Code doubts: The cited text does not have 7,777" in endpoint.requests[0].text) == (
        0,
        True,
    )


@pytest.mark.parametrize("citation", ["annual-report.pdf, p. 2", "leave.md"])
def test_a_claim_that_is_elsewhere_says_where(judged, citation):
    (claim,) = judged(f"{PLANT} ({citation}).", "welders").json["claims"]
    assert [issue["kind"] for issue in claim["issues"]] == ["wrong_place"]
    assert claim["issues"][0]["reason"].endswith("but at annual-report.pdf p. 13 (PDF p. 3).")
    assert claim["found_at"][0]["page"] == 3


@pytest.mark.parametrize(
    ("words", "verdict", "kind"),
    [
        ("welders", "contradicted", "contradicted"),
        ("welders", "overclaim", "overclaim"),
        ("zebra", "", "unrelated"),
    ],
)
def test_faults(judged, words, verdict, kind):
    ran = judged(f"{PLANT} (annual-report.pdf, p. 3).", words, verdict)
    assert (ran.status, [issue["kind"] for issue in ran.json["claims"][0]["issues"]]) == (1, [kind])


def test_lines_of_another_claims_page_back_nothing(cli, endpoint, papers, tmp_path):
    endpoint.script = lambda request: {
        "verdicts": [{"claim": n, "lines": [1], "verdict": "supported"} for n in (1, 2)]
    }
    (tmp_path / "report.md").write_text("So (annual-report.pdf, p. 2).\n\nSo (annual-report.pdf, p. 3).")
    claims = cli("check", tmp_path / "report.md", "--docs", papers.root, "--json").json["claims"]
    assert [claim["review"] for claim in claims] == ["passed", "failed"]


def test_a_neighbour_that_the_page_does_not_back_stays_uncited(judged):
    found = judged(f"{PLANT} (annual-report.pdf, p. 3). Our own plant is far smaller.", "zebra").json
    assert (len(found["claims"]), [one["verdict"] for one in found["uncited"]]) == (1, ["not_searched"])


def test_no_verdict_is_no_pass(cli, endpoint, papers, tmp_path):
    endpoint.script = lambda request: {"verdicts": []}
    (tmp_path / "report.md").write_text(f"{PLANT} (annual-report.pdf).")
    ran = cli("check", tmp_path / "report.md", "--docs", papers.root, "--json")
    assert (ran.status, ran.json["claims"][0]["review"]) == (4, "rules_only")


@pytest.mark.parametrize(
    "sources", ["Source: annual-report.pdf, p. 3", "Sources:\n\n- annual-report.pdf, p. 3"]
)
def test_the_sources_that_end_a_section_are_held_against_all_of_it(judged, sources):
    found = judged(
        f"# Sites\n\n{PLANT}.\n\nThey are a very large group.\n\n{sources}", "welders", "contradicted"
    ).json
    assert ([claim["review"] for claim in found["claims"]], found["unchecked"]) == (["failed"] * 2, [])
