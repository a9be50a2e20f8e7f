import os

import pytest

from chapterverse.corpus import formats
from chapterverse.corpus.folder import Folder
from chapterverse.errors import InputError, Unreadable


@pytest.fixture
def messy(docs, write, tmp_path):
    write(
        {
            ".gitignore": "build/\n*.log\n\\\n",
            "sub/.gitignore": "!keep.log\n/local.md\n",
            **dict.fromkeys(
                ["a.md", "Été 文档.MD", "sub/keep.log", "local.md", "sub/local.md", "x.log"], "text"
            ),
            **dict.fromkeys([".env", ".git/config", "build/out.md", "node_modules/p/a.md"], "secret"),
        }
    )
    (tmp_path / "outside.md").write_text("secret")
    links = {"out.md": "../outside.md", "up": "..", "env.md": ".env", "loop": "loop", "same.md": "a.md"}
    for name, target in {**links, "sub/self": ".", "git": ".git"}.items():
        (docs / name).symlink_to(target)
    os.mkfifo(docs / "pipe.md")
    return Folder(docs)


def test_the_listing_follows_the_rules(messy):
    assert messy.paths() == ["a.md", "local.md", "same.md", "sub/keep.log", "Été 文档.MD"]
    assert all(messy.document(path).lines == ["text"] for path in messy.paths())


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (".env", "hidden"),
        (".git/config", "hidden"),
        ("git/config", "link to a hidden"),
        ("env.md", "link to a hidden"),
        ("build/out.md", "ignored"),
        ("sub/local.md", "ignored"),
        ("sub/self/local.md", "ignored"),
        ("../outside.md", "outside"),
        ("{docs}/a.md", "outside"),
        ("out.md", "leaves the folder"),
        ("up/outside.md", "leaves the folder"),
        ("loop", "loops"),
        ("pipe.md", "not a regular file"),
        ("sub", "a folder"),
        ("nope.md", "no such file"),
        ("a\0\n.md", "no such file"),
    ],
)
def test_a_refusal_gives_its_reason(messy, path, reason):
    with pytest.raises(Unreadable, match=reason) as refusal:
        messy.document(path.format(docs=messy.root))
    assert "\n" not in str(refusal.value)


def test_include_and_exclude(docs, write):
    write(dict.fromkeys(["a.MD", "b.txt", "old/c.md", "new/d.md"], "text"))
    folder = Folder(docs, include=["*.md"], exclude=["./old"])
    assert folder.paths() == ["a.MD", "new/d.md"]
    for path in ("b.txt", "old/c.md"):
        with pytest.raises(Unreadable, match="cluded"):
            folder.document(path)


def test_the_repository_above_applies_unless_it_ignores_the_folder_itself(docs, write):
    write({".git/HEAD": "", ".gitignore": "site/\nguide/draft.md\n"})
    write(dict.fromkeys(["guide/a.md", "guide/draft.md", "site/a.md"], "text"))
    assert Folder(docs / "guide").paths() == Folder(docs / "site").paths() == ["a.md"]


def test_a_quick_edit_of_the_same_size_is_seen(docs, write):
    folder = Folder(docs)
    for digit in "0123456789":
        write({"a.md": digit})
        os.utime(docs / "a.md", (1, 1))
        assert folder.document("./a.md").lines == [digit]


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(formats, "MAX_TEXT_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match="too large: 2 MB, over the limit of 1 MB"):
        read("a.txt", "x" * 2_000_000)


def test_the_root_must_be_a_folder(docs, write):
    write({"a.md": ""})
    with pytest.raises(InputError, match="is not a folder"):
        Folder(docs / "a.md")
    with pytest.raises(InputError, match="does not exist"):
        Folder(docs / "nope")


def test_a_bare_title_or_a_rule_is_never_a_passage_of_its_own(tmp_path):
    text = (
        "# Leave\n\n## Annual\n\n" + "Long text. " * 61 + "\n\n---\n\n## Sick\nTell us.\n\n## Other\n\nAsk.\n"
    )
    (tmp_path / "a.md").write_text(text)
    passages = Folder(tmp_path).document("a.md").passages
    assert [(one.start, one.end, one.heading) for one in passages] == [
        (1, 7, "Leave > Annual"),
        (9, 10, "Leave > Sick"),
        (12, 14, "Leave > Other"),
    ]
