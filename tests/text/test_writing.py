import pytest

from chapterverse.text.writing import replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "a.md"
    file.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(file) as stream:
        stream.write(b"new")
        raise OSError("full")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.md", "old")]


def test_links_and_permissions_stay(tmp_path):
    file, link = tmp_path / "a.md", tmp_path / "link.md"
    file.touch(mode=0o600)
    link.symlink_to(file)
    with replacing(link) as stream:
        stream.write(b"new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, "new", 0o600)
