from email.message import EmailMessage

import pytest
from office import level, numbered, numbering, word
from pdfs import pdf, text

from chapterverse.check.written import read_written
from chapterverse.corpus.folder import Folder


@pytest.mark.parametrize(("name", "faults"), [("van.pdf", []), ("bus.pdf", ["number"])])
def test_each_attachment_has_its_own_pages(tmp_path, name, faults):
    mail = EmailMessage()
    mail.set_content("Both offers are attached.")
    for file, price in (("van.pdf", 85), ("bus.pdf", 240)):
        pages = text(72, 700, "Our offer"), text(72, 700, f"Hire costs {price} euros a day.")
        mail.add_attachment(pdf(*pages), "application", "pdf", filename=file)
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    written = f"Hire costs 85 euros (a.eml § “Attachment {name}” p. 2)."
    (claim,) = read_written(written, Folder(tmp_path), None).claims
    assert [issue.kind for issue in claim.issues] == faults


@pytest.mark.parametrize(
    ("place", "faults"),
    [("§1–3", []), ("§ “2–3”", []), ("§3–4", ["number"]), ("§3–9", ["no_such_place"])],
)
def test_a_range_of_clauses_holds_all_between_its_ends(tmp_path, place, faults):
    body = "".join(numbered(f"The wait is {days} days.") for days in (15, 25, 35, 45))
    (tmp_path / "a.docx").write_bytes(word(body, numbering=numbering(level(0, "%1."))))
    (claim,) = read_written(f"The wait is 25 days (a.docx {place}).", Folder(tmp_path), None).claims
    assert [issue.kind for issue in claim.issues] == faults
