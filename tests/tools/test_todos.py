from hypothesis import given
from hypothesis import strategies as st

from chapterverse.state import merge_todos
from chapterverse.tools.todos import runnable


def todo(name, depends_on=(), status="pending"):
    return {"id": name, "content": name, "status": status, "depends_on": list(depends_on)}


@given(st.lists(st.lists(st.sampled_from("abcdefgz"), max_size=4), max_size=7))
def test_any_plan_is_repaired_into_one_that_runs_to_its_end(dependencies):
    todos = runnable([todo(name, needs) for name, needs in zip("abcdefg", dependencies, strict=False)])
    done = set()
    for _ in todos:
        done |= {one["id"] for one in todos if done.issuperset(one["depends_on"])}
    assert len(done) == len(dependencies)


def test_a_sound_plan_is_left_alone():
    plan = [todo("a", "c"), todo("b", "ac"), todo("c")]
    assert runnable(plan) == plan


def test_a_finished_todo_stays_finished():
    finished = [todo("a", status="completed"), todo("b", status="dropped")]
    assert merge_todos(finished, [todo("b"), todo("a"), todo("c")]) == [*finished, todo("c")]
