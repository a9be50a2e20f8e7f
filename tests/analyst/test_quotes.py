import pytest

from chapterverse import Options, ask, resume


@pytest.mark.parametrize(
    ("question", "todos"),
    [
        ("How long is parental leave? Cite file and line.", ["How long is parental leave?"]),
        ("Tell me about these: hotels, meals and trains. Present a table.", ["hotels", "meals", "trains"]),
        ("I am ill. Who must I tell? When is a note needed?", ["Who must I tell?", "When is a note needed?"]),
        ("Who pays? Can Dr. Smith approve it?", ["Who pays?", "Can Dr. Smith approve it?"]),
        ("Look up:\n- backups\n- releases", ["backups", "releases"]),
        ("请比较三项：年假、病假、育儿假。", ["年假", "病假", "育儿假"]),
        ("Does v1.2 run at 09:00, e.g. on Monday?", ["Does v1.2 run at 09:00, e.g. on Monday?"]),
    ],
)
def test_a_question_is_split_by_its_own_structure(docs, question, todos):
    assert [todo["content"] for todo in ask(question, docs).todos] == todos


def test_each_todo_gets_verbatim_passages_or_says_that_nothing_is_close(docs):
    paused = ask("How long is parental leave?", docs)
    result = resume(resume(paused.thread, "No, zebra migration").thread, True)
    first, last = result.claims[0], result.claims[-1]
    assert (first.support, first.review, first.text) == ("quoted", "rules_only", first.citations[0].quote)
    assert "20 weeks" in first.text
    assert (last.section, last.support, last.citations) == ("zebra migration", "not_found", [])
    assert "no model read them" in result.markdown and result.usage.model_calls == 0


def test_model_none_overrides_a_configured_model(docs, endpoint):
    result = ask("How long is parental leave?", docs, model="none", options=Options(plan=False))
    assert (result.claims[0].support, endpoint.requests) == ("quoted", [])
