import pytest

from chapterverse.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Can Dr. Smith approve it?", "Can J. Doe?"],
        ["Use e.g. `httpx.Client`, as on p. 3.", "It waits 5.0 s."],
        ["Is it plan B?", "is it late?!", "Gilt das z. B. für Prof. Müller?"],
        ['He said "stop."', "**It did.**", "(It had to.)", "One that runs\nover two lines."],
        ["超时是五秒。", "可以改吗？", "好"],
    ],
)
def test_sentences_end_at_their_stops(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_markdown_blocks_end_sentences_that_have_no_stop():
    text = "Limits\n\nThey are\n- five\n- six\n| a | b |"
    assert split_sentences(text) == ["Limits", "They are", "- five", "- six", "| a | b |"]
    assert split_sentences(" \n") == []
