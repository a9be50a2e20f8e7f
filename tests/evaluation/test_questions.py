import pytest
from player import HANDBOOK

from chapterverse.errors import InputError
from chapterverse.evaluation.questions import read_questions


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_question_is_required(tmp_path, encoding):
    lines = [
        '{"question": "Où\u2028ça ?", "id": null, "facts": null, "kind": "lookup"}',
        "",
        '{"id": 7, "question": "B", "facts": [{"sources":[{"path":".\\\\a\\\\b.md","start":1,"end":1}]}]}',
    ]
    (tmp_path / "q.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    first, second = read_questions(tmp_path / "q.jsonl")
    assert (first.id, first.question, first.facts) == ("line-1", "Où\u2028ça ?", [])
    assert (second.id, second.line, second.facts[0].sources[0].path) == ("7", 3, "a/b.md")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"question": "B?"', "one whole JSON object"),
        ('["B?"]', "one whole JSON object"),
        ('{"text": "B?"}', "question: Field required"),
        ('{"question": "  "}', "question: "),
        ('{"question": "\\ud83d"}', "question: "),
        ('{"id": "a", "question": "B?"}', "line 1 has the id 'a' too"),
        ('{"question": "B?", "facts": [{"support": "maybe"}]}', "facts[0].support: "),
        ('{"question": "B?", "facts": [{"must_contain": "5"}]}', "facts[0].must_contain: "),
        (
            '{"question": "B?", "facts": [{"sources": [{"path": "a.md", "start": 2, "end": 1}]}]}',
            "facts[0].sources[0]: end is before start",
        ),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "q.jsonl").write_text(f'{{"id": "a", "question": "A?"}}\n\n{line}\n')
    with pytest.raises(InputError, match=r"q\.jsonl, line 3: ") as raised:
        read_questions(tmp_path / "q.jsonl")
    assert cause in str(raised.value) and "\n" not in str(raised.value)


def test_an_empty_or_missing_file_is_refused(tmp_path):
    (tmp_path / "empty.jsonl").write_text("\n")
    with pytest.raises(InputError, match="has no questions"):
        read_questions(tmp_path / "empty.jsonl")
    with pytest.raises(InputError, match="Cannot read"):
        read_questions(tmp_path / "none.jsonl")


def test_the_sample_questions_point_at_lines_that_hold_their_words():
    facts = [fact for one in read_questions(HANDBOOK.with_name("questions.jsonl")) for fact in one.facts]
    pointers = [(fact, source) for fact in facts for source in fact.sources]
    assert pointers
    for fact, source in pointers:
        lines = (
            (HANDBOOK / source.path).read_text(encoding="utf-8").split("\n")[source.start - 1 : source.end]
        )
        assert all(lines) and all(words in " ".join(lines) for words in fact.must_contain)
