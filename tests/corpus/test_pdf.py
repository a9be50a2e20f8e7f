import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import PICTURE, cells, lines, pdf, rule, runs, table, text

from chapterverse.corpus.formats import ocr
from chapterverse.corpus.formats import pdf as reader
from chapterverse.errors import Unreadable

WEST = [
    "Swimmers who use the deep",
    "end must pass a test and",
    "wear a red cap at all",
    "times in the water.",
]
EAST = [
    "Parents who only watch",
    "may sit in the gallery and",
    "bring their own drinks up",
    "from the cafe below.",
]
FEES = [["Class", "Adult", "Child"], ["Yoga", "9", ""], ["Toddler swim", "", "4"], ["Squash", "12", "6"]]
FEE_LINES = ["Class | Adult | Child", "Yoga | 9 |", "Toddler swim |  | 4", "Squash | 12 | 6"]


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def shown(*pages, **options):
    return [line for line in reader.read(pdf(*pages, **options)).lines if line]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["It costs $80", ("2", 6, 4), " a day."], "It costs $80² a day."),
        (["Up to 10", ("-3", 7, 3), " grams"], "Up to 10⁻³ grams"),
        (["Up to 10", ("6", 10, 4), " cycles"], "Up to 10⁶ cycles"),
        (["Store CO", ("2", 6, -2), " outside"], "Store CO₂ outside"),
        ([("4", 6, 4), "12 were late"], "⁴12 were late"),
        (["On the 21", ("st", 6, 4), " of May"], "On the 21st of May"),
        (["A dose of 5", ("m", 6, 4), " daily"], "A dose of 5^m daily"),
    ],
)
def test_raised_and_lowered_characters_do_not_join_a_number(pieces, expected):
    assert shown(runs(72, 600, *pieces)) == [expected]


def test_a_symbol_font_gives_the_signs_that_it_draws():
    page = text(72, 600, "5", font="M") + text(84, 600, "m", font="S") + text(90, 600, "g", font="M")
    assert shown(page, mapping={"m": "\uf06d"}) == ["5 µg"]


def test_a_label_beside_a_paragraph_does_not_break_into_it():
    assert shown(text(72, 588, "Note") + lines(150, 600, *WEST[:3]))[:3] == WEST[:3]


def test_struck_words_are_marked_and_underlined_ones_are_not():
    page = (
        text(72, 600, "Pets are never welcome", font="M") + rule(126, 603, 156, 603) + rule(72, 598, 96, 598)
    )
    assert shown(page) == ["Pets are ~~never~~ welcome"]


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "word"),
    [
        ("ZX-", "QP", "", "ZX-QP"),
        ("2019-", "2021", "", "2019-2021"),
        ("anti-", "Semitic", "", "anti-Semitic"),
        ("self-", "employed", "", "self-employed"),
        ("mainte-", "nance", "", "maintenance"),
        ("high-", "est", "", "highest"),
        ("re-", "sign", "Please re-sign it.", "re-sign"),
        ("WARRAN-", "TIES", "No warranties.", "WARRANTIES"),
        ("pre-", "and post-war", "", "pre- and post-war"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(head, tail, elsewhere, word):
    page = lines(72, 600, f"The form says {head}", f"{tail} in its last box.", elsewhere)
    assert f"says {word} in its" in " ".join(shown(page))


@pytest.mark.parametrize("drawn", ["[(Z) (\xa8) 444 (urich)]", "[(Zu) 444 (\xa8) -111 (rich)]"])
def test_an_accent_that_is_drawn_apart_joins_its_letter(drawn):
    assert shown(f"BT /F 10 Tf 72 600 Td {drawn} TJ ( and `code`) Tj ET") == ["Zürich and `code`"]


@pytest.mark.parametrize("ligature", ["لا", "\ufefb"])
def test_arabic_is_read_from_the_right_with_its_ligatures_and_numbers(ligature):
    mapping = {"a": "س", "b": ligature, "c": "م", "d": "ع"}
    assert shown(text(72, 600, "cd 25 cba", font="M"), mapping=mapping) == ["سلام 25 عم"]


@pytest.mark.parametrize("order", ["by row", "by column", "right first"])
def test_columns_of_prose_are_read_one_after_the_other(order):
    rows = cells(600, zip(WEST, EAST, strict=True), xs=(72, 230), pitch=12)
    columns = list(zip(*rows, strict=True))
    drawn = {"by row": rows, "by column": columns, "right first": columns[::-1]}[order]
    title = text(72, 630, "Rules of the pool, which hold for everyone who comes in", 12)
    assert shown(title + "".join(map("".join, drawn)))[1:] == WEST + EAST


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_keeps_its_empty_cells(by_column):
    rows = cells(600, FEES)
    assert shown("".join(map("".join, zip(*rows, strict=True) if by_column else rows))) == FEE_LINES


def test_a_table_on_its_side_is_read_like_any_other():
    assert shown(f"q 0 1 -1 0 700 0 cm {table(600, FEES)} Q") == FEE_LINES


def test_a_wrapped_label_dots_and_a_currency_sign_make_no_cells():
    page = table(600, [["", "2031", "2030"]], xs=(72, 320, 420)) + text(72, 584, "Money owed by members and")
    page += table(572, [["their guests . . . . . . . .", "$", "1,200", "(300)"]], xs=(80, 295, 320, 420))
    page += table(556, [["Stock", "75", "60"]], xs=(72, 320, 420))
    assert shown(page)[1:] == ["Money owed by members and their guests | $1,200 | (300)", "Stock | 75 | 60"]


def test_a_ruled_table_has_cells_that_wrap_and_cells_that_are_merged():
    page = "".join(rule(x, 610, x, 520) for x in (70, 200, 300, 450))
    page += "".join(rule(200 if y == 550 else 70, y, 450, y) for y in (610, 590, 550, 520))
    page += table(596, [["Hall", "Day", "Use"]], xs=(75, 205, 305)) + text(75, 552, "North")
    page += text(205, 566, "Monday") + lines(305, 575, "Chess Club", "Juniors") + text(205, 532, "Friday")
    assert shown(page) == ["Hall | Day | Use", "North | Monday | Chess Club Juniors", "North | Friday |"]


def test_labels_stay_apart_where_only_the_amounts_are_boxed():
    page = "".join(rule(x, 612, x, 548) for x in (70, 210, 310, 400))
    page += "".join(rule(70 if y > 590 or y < 550 else 210, y, 400, y) for y in range(548, 613, 16))
    assert shown(page + table(600, FEES)) == FEE_LINES


def test_a_list_is_not_a_table():
    page = table(600, [["1.", "Lock the door."], ["2.", "Return the key."], ["•", "Sign out."]], xs=(72, 100))
    assert shown(page) == ["1. Lock the door.", "2. Return the key.", "• Sign out."]


def test_a_table_keeps_its_header_and_columns_over_pages(read):
    later = [["Sauna", "", "2"], ["Diving", "", "5"]]
    other = [["Coach", "Hours", "Rate"], ["Ines", "20", "31"], ["Omar", "8", "28"]]
    data = pdf(table(130, FEES), table(730, later), table(730, [["Rowing", "7", "3"]]), table(730, other))
    passages = read("a.pdf", data).passages
    assert [(each.page, each.header, each.quote.splitlines()[0]) for each in passages[1:]] == [
        (2, FEE_LINES[0], "Sauna |  | 2"),
        (3, FEE_LINES[0], "Rowing | 7 | 3"),
        (4, "", "Coach | Hours | Rate"),
    ]


@pytest.mark.parametrize("rest", ["unless it is raining.", "Monday, unless it is raining."])
def test_a_sentence_over_a_page_break_is_one_line_without_the_running_ones(read, rest):
    bodies = [
        lines(72, 140, "Bring a towel. The roof is opened for", "all of the morning sessions held on")
        + text(72, 100, "1 A footnote in small type.", 7),
        lines(72, 700, f"{rest} Lockers take a coin."),
        lines(72, 700, "Towels are for hire."),
    ]
    pages = [
        text(72, 760, "Lido guide") + body + text(72, 30, f"Reference LG-7, page {n} of 9")
        for n, body in enumerate(bodies, 7)
    ]
    first, second, third, running = read("a.pdf", pdf(*pages)).passages
    assert f"The roof is opened for all of the morning sessions held on {rest}\n" in first.quote
    assert (second.quote, second.page, second.page_label) == ("Lockers take a coin.", 2, "8")
    assert "Lido" not in first.quote + third.quote
    assert (running.quote, running.page) == ("Lido guide\n\nReference LG-7, page 7 of 9", 1)


def test_a_footer_close_under_a_table_is_not_its_last_row():
    pages = [table(100, FEES) + text(72, 36, "Price list", 8) + text(420, 36, f"{n}/2", 8) for n in (1, 2)]
    assert shown(*pages)[:8] == FEE_LINES * 2


def test_a_page_number_under_a_short_pages_text_is_no_part_of_a_sentence():
    pages = [lines(72, 600, words) + text(300, 588, str(n)) for n, words in enumerate(WEST[:2], 31)]
    assert shown(*pages) == [" ".join(WEST[:2])]


def test_what_only_looks_like_a_running_line_stays_on_its_page():
    pages = [text(72, 750, f"Invoice {500 + n}") + text(72, 40, f"Total due {n * 35}") for n in (1, 2, 3)]
    assert shown(*pages)[2:4] == ["Invoice 502", "Total due 70"]


def test_a_line_has_its_declared_page_number_and_its_box(read):
    labels = "/PageLabels << /Nums [0 << /S /r /St 4 >>] >>"
    document = read("a.pdf", pdf(text(100, 500, "Ten glyphs", font="M"), catalog=labels))
    assert document.passages[0].page_label == "iv"
    assert document.positions(document.blocks[0])[0].box == pytest.approx((100, 497.5, 160, 508.5), abs=1)


def test_a_bookmark_is_the_heading_of_what_follows_its_title(read):
    outline = ["<< /First 5 0 R /Last 5 0 R >>", "<< /Title (Fees) /Parent 4 0 R /Dest [8 0 R /Fit] >>"]
    pages = text(72, 600, "Welcome."), lines(72, 600, "Enjoy it.", "2 Fees", "Pay at the desk.")
    passages = read("a.pdf", pdf(*pages, catalog="/Outlines 4 0 R", objects=outline)).passages
    assert [(each.heading, each.quote) for each in passages[1:]] == [
        ("", "Enjoy it."),
        ("Fees", "2 Fees\nPay at the desk."),
    ]


def test_a_forms_values_stand_beside_their_labels():
    values = [
        "/FT /Tx /V (K-209)",
        "/FT /Ch /Ff 131072 /V (m) /Opt [[(w) (Weekly)] [(m) (Monthly)]]",
        "/FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >>",
        "/FT /Tx /Ff 8192 /V (masked)",
        "/FT /Tx /F 2 /V (hidden)",
    ]
    widgets = [
        f"<< /Type /Annot /Subtype /Widget /T (f{n}) /Rect [160 {596 - 24 * n} 300 {612 - 24 * n}] {value} >>"
        for n, value in enumerate(values)
    ]
    listed = " ".join(f"{4 + n} 0 R" for n in range(len(widgets)))
    page = table(600, [["Locker: ________________________"], ["Billing:"], ["Towel:"], ["Code:"]], pitch=24)
    found = shown(
        page, catalog=f"/AcroForm << /Fields [{listed}] >>", page=f"/Annots [{listed}]", objects=widgets
    )
    assert found == ["Locker: | K-209", "Billing: | Monthly", "Towel: | ☒", "Code:"]


@pytest.mark.parametrize(
    "scramble", [lambda c: c - 29, lambda c: 97 + (c - 92) % 26, lambda c: 0xE000 + c, lambda c: c + 128]
)
def test_a_font_that_gives_gibberish_is_left_out_and_named(scramble):
    mapping = {chr(code): chr(scramble(code)) for code in range(97, 123)}
    wrong = "".join(text(72, 600 - 12 * n, line, font="M") for n, line in enumerate(WEST + EAST))
    found = reader.read(pdf(text(72, 700, "Pool rules"), text(72, 700, "Safety") + wrong, mapping=mapping))
    assert [line for line in found.lines if line] == ["Pool rules", "Safety"]
    assert "gibberish on page 2; to read that by OCR, install 'chapterverse[ocr]'" in found.gap


@pytest.mark.parametrize(
    "line",
    [
        "Die Geschwindigkeitsbeschränkung gilt während der Herbstferien ausschließlich nachts.",
        "sha256 9f86d081884c7d659a2feaa0c55ad015 and HTTPS, SMTP, LDAP or XMPP ports are checked",
        "for (i = 0; i < n; i++) { dst[i] = strcmp(src->name, cfg.key) ? NULL : ptr; }",
    ],
)
def test_unusual_text_is_not_gibberish(line):
    assert shown(text(72, 600, line)) == [line]


def test_a_scan_with_a_stamp_is_unread_but_a_page_on_a_background_is_not():
    full = lines(72, 700, *[" ".join(WEST)] * 12)
    found = reader.read(pdf(PICTURE + text(72, 30, "Received 4 May"), PICTURE + full))
    assert found.gap.startswith("only partly read: no text layer on scanned page 1; ")


def test_the_hidden_text_of_a_scan_is_marked_as_ocr(read):
    document = read("a.pdf", pdf(PICTURE + "3 Tr " + text(72, 600, "Pay 40 by June.")))
    assert (document.passages[0].ocr, document.gap) == (True, "")


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    with pytest.raises(Unreadable, match="3 pages, over the limit of 2"):
        reader.read(pdf("", "", ""))


WORDS = st.sampled_from(
    ["7", "12.5", "$", "(3)", "2031", "-", "•", "1.", "Fee", "to be", "end.", "co-", *WEST]
)
DRAWN = st.one_of(
    st.builds(text, st.sampled_from([72, 90, 220, 320]), st.integers(2, 64).map(lambda n: 12 * n), WORDS),
    st.builds(text, st.integers(1, 500), st.integers(600, 660), WORDS, st.sampled_from([1, 6, 10, 30])),
    st.sampled_from([rule(x, 570, x, 690) for x in (70, 200, 300, 500)]),
    st.sampled_from([rule(70, y, 500, y) for y in (570, 610, 634, 690)]),
)


@settings(deadline=None, max_examples=150)
@given(st.lists(st.lists(DRAWN, max_size=40).map("".join), min_size=1, max_size=3))
def test_any_layout_gives_each_line_a_place(pages):
    found = reader.read(pdf(text(72, 400, "Notice"), *pages))
    assert [each.line for each in found.positions] == [n for n, line in enumerate(found.lines) if line]
    assert not found.gap and not any("\n" in line for line in found.lines)


@pytest.mark.parametrize(
    ("place", "is_named"),
    [("400 0 0 200 72 300", True), ("90 0 0 60 72 300", False), ("400 0 0 200 60 600", False)],
)
def test_a_large_picture_gets_a_notice_unless_it_is_a_background(place, is_named):
    found = reader.read(pdf(PICTURE.replace("612 0 0 792 0 0", place) + lines(72, 700, *WEST)))
    assert found.gap == "only partly read: any text in large pictures on page 1 is left out" * is_named


def test_a_footnote_under_a_table_is_not_one_of_its_rows():
    note = text(72, 630, "1", 8) + text(90, 630, "Members pay half of each fee on weekdays before noon.", 8)
    found = [line for line in reader.read(pdf(table(700, FEES) + note)).lines if line]
    assert found == [*FEE_LINES, "1 Members pay half of each fee on weekdays before noon."]


def test_part_of_a_word_may_be_struck():
    page = text(72, 700, "unpaid leave") + rule(72, 703, 83.1, 703)
    assert reader.read(pdf(page)).lines == ["~~un~~paid leave"]
