from chapterverse.text.lines import split_lines


def test_only_a_line_feed_ends_a_line():
    assert split_lines("\ufeffa\fb\u2028c\x85\r\n\nd\re") == ["a\fb\u2028c\x85", "", "d e"]
    assert split_lines("a\n") == ["a"]
    assert split_lines("") == []
