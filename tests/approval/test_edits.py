import json

import pytest

from chapterverse import InputError
from chapterverse.approval.edits import plan_text, read_plan

PLAN = [
    {"id": "t1", "content": "Find A", "status": "pending", "depends_on": [], "queries": ["a"]},
    {"id": "t2", "content": "Find B (in full)", "status": "pending", "depends_on": ["t1"], "queries": ["b"]},
]


@pytest.mark.parametrize(
    "edit", [plan_text(PLAN), PLAN, {"todos": PLAN}, json.dumps({"format": 1, "todos": PLAN})]
)
def test_an_unchanged_plan_comes_back_whole(edit):
    assert read_plan(edit, PLAN, 5) == PLAN


def test_a_reworded_todo_loses_its_queries_and_a_deleted_one_frees_the_rest():
    assert read_plan([PLAN[1] | {"content": "Find C"}], PLAN, 5) == [
        {"id": "t2", "content": "Find C", "status": "pending", "depends_on": []}
    ]


def test_lists_as_people_write_them():
    todos = read_plan("# mine\r\n1. One\r\n\r\n- [ ] Two (after 1)\r\n* 3.5 inch disks", PLAN, 5)
    assert [(t["id"], t["content"], t["depends_on"]) for t in todos] == [
        ("t1", "One", []),
        ("t3", "Two", ["t1"]),
        ("t4", "3.5 inch disks", []),
    ]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("# nothing", "no todos"),
        ("t1: a\nt1: b", "two todos named t1"),
        ("t1: a (after t9)", "t9, which is not in the plan"),
        ("t1: a (after t2)\nt2: b (after t1)", "wait for one another"),
        ("a\nb\nc", "limit"),
        ('{"todos": [', "not valid JSON"),
        ({"steps": 1}, "not a list of todos"),
    ],
)
def test_a_mistake_is_named(edit, cause):
    with pytest.raises(InputError, match=cause):
        read_plan(edit, PLAN, 2)
