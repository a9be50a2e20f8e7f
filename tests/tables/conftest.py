import re

import pytest
from player import Player, lines, questions_of

CONTRACTS = {
    "alder.md": "# Alder\n\nThe agreement renews each year.\n\n"
    "The yearly fee is EUR 1,200.\n\nNotice is 30 days.\n",
    "birch.md": "# Birch\n\nThe agreement never renews.\n\n"
    "The yearly fee is EUR 800.\n\nNotice is 60 days.\n",
    "cedar.md": "# Cedar\n\nThe yearly fee is USD 5,000.\n\nDeliveries are on Mondays.\n",
}


def reader(request):
    """It answers each question from the line that has its subject."""
    written = []
    for name, (_, question) in questions_of(request).items():
        subject = next(word for word in ("renew", "fee", "otice", "eliver") if word in question)
        number, text = next(((n, text) for n, text in lines(request).items() if subject in text), (0, ""))
        figure = re.search(r"(?:[A-Z]{3} )?\d[\d,]*", text)
        value = (
            figure[0] if figure else "Mondays" if "Mondays" in text else "no" if "never" in text else "yes"
        )
        written.append(f"{name}: {value} | {text} {{{number}}}" if number else f"{name}: {{?}}")
    return "\n".join(written)


@pytest.fixture
def contracts(folder_of):
    return folder_of(CONTRACTS)


@pytest.fixture
def many(folder_of):
    return folder_of(
        {f"c{n:02}.md": f"The agreement renews. The yearly fee is EUR {100 + n}.\n" for n in range(12)}
    )


@pytest.fixture
def play(endpoint):
    """The reader fills the cells, unless a role is given."""

    def script(**roles):
        given = roles.pop("cells", None)

        def cells(request):
            reply = (given.pop(0) if given else None) if isinstance(given, list) else given
            return (reply(request) if callable(reply) else reply) or reader(request)

        endpoint.script, endpoint.requests = Player(cells=cells, **roles), []

    script()
    return script
