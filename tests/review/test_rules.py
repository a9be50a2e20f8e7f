import pytest

from chapterverse.review.figures import figures_only_asked
from chapterverse.review.rules import check_claim
from chapterverse.state import Absence, Passage, ToolResult


def kinds(claim, source, support="stated", context="", **more):
    passage = Passage(path="guide.md", start=1, end=1, quote=source, **more)
    return [issue.kind for issue in check_claim(claim, support, [passage], context)]


LIMITS = "- `idle_limit`: idle sockets kept (default 20)\n- `total_limit`: all sockets (default 100)"
RIGHT = [
    ("It waits five seconds.", "The timeout is 5 seconds."),
    (
        "At 44p a mile, 150 miles × 44p come to £66.",
        "Mileage is paid at 44p a mile, for the first 150 miles.",
    ),
    ("Parking does not need a receipt.", "Every item other than parking needs a receipt."),
    ("Set `APP_<NAME>_TOKEN`.", "For the index internal, set `APP_INTERNAL_TOKEN`."),
    ("Il attend cinq secondes.", "The timeout is 5s."),
    ("Die Frist beträgt 14 Tage.", "Die Frist beträgt vierzehn Tage."),
    ("El plazo es de 15 días.", "El plazo es de quince días."),
    ("默认等待三十秒。", "The timeout is 30 seconds."),
    ("The cap is 5,000 rows.", "La limite est de 5 000 lignes."),
    ("The cap is 5k rows.", "MAX_ROWS = 5_000"),
    ("The cap is two hundred and fifty rows.", "At most 250 rows."),
    ("Il y a quatre-vingt-dix places.", "There are 90 seats."),
    ("It takes 1,5 s.", "It takes 1500 ms."),
    ("It waits 2 minutes.", "Timeout(connect=120.0)"),
    ("Forms may be 500 kB.", "Default: ``500_000``"),
    ("Uploads may be 16 MB.", "MAX_LENGTH = 16 * 1000 * 1000"),
    ("Tokens last 60 minutes.", "A token expires after an hour."),
    ("Logs are kept for 90 days.", "We keep logs for ninety (90) days."),
    ("It samples 25% of calls.", "sample_rate = 0.25"),
    ("It needs Python 3.9.", "Requires Python 3.9.2 or later."),
    ("There are 3 modes.", "The modes are fast, safe and dry."),
    ("In Vue 3, it speaks HTTP/2 and UTF-8.", "It speaks the newer protocol."),
    ("It waits 5 seconds, not 30 seconds.", "The timeout is 5 seconds."),
    ("The two waits total 70 seconds.", "Connecting takes 60 s and reading takes 10 s."),
    ("There are about 1,200 rules.", "It has 1,187 rules."),
    ("It retries on 502, 503.", "Retried codes: 502 503"),
    ("`total_limit` is 100.", LIMITS),
    ("Use `httpx.Client`.", "Use a `Client`."),
    ("An `AsyncClient` must be closed.", "Close the async client."),
    ("Use `is_success`; there is no `is_ok`.", "Check `is_success`."),
    ("Run `uv sync --frozen`.", "Pass `--frozen` to skip the check."),
    ("Set `SECRET_KEY`.", r"Set SECRET\_KEY first."),
    ("GitHub may close accounts.", "We may close accounts."),
    ('It says "redirects are not followed by default".', "Redirects are **not\nfollowed** by default."),
    ("It says “see the pool guide for more”.", "See [the pool guide](pool.md#top) for more."),
    ('"The pool … is closed on exit."', "The pool, once opened, is closed on exit."),
    ('"assume "utf-8" for every body"', 'We assume "utf-8" for every body.'),
    ("文档写道：“组件会被自动卸载”。", "此时**组件**会被自动卸载。"),
    ('It is a "soft" limit.', "The limit may be exceeded."),
    ("Le guide dit « les redirections ne sont pas suivies ».", "The client does not follow the redirects."),
    ("Cached wheels can be removed by the tool.", "Cached wheels are not removed by the tool."),
    ("Cached wheels are removed by the tool.", "Cached wheels are not removed by the tool unless stale."),
    ("The server does not compress large replies.", "The server sends large replies uncompressed."),
    ("It is for ages 13 to 17.", "You must be over 13 and under 18."),
    ("Pass `--python`, as in `--python 3.11`.", "Use `--python 3.12`."),
    ("Tracing is off by default.", "Tracing is not enabled by default."),
]
WRONG = [
    ("It waits 30 seconds.", "The timeout is 5 seconds.", "number"),
    ("It waits five minutes.", "The timeout is five seconds.", "number"),
    ("默认等待十秒。", "默认等待 5 秒。", "number"),
    ("The cap is 5,000 rows.", "At most 500 rows.", "number"),
    ("The cap is 5,000 rows.", "At most 5 rows.", "number"),
    ("It needs Python 3.8.", "Requires Python 3.9+.", "number"),
    ("It needs Python 3.1.", "Requires Python 3.10+.", "number"),
    ("It came in version 0.4.1.", "Added in 0.4.10.", "number"),
    ("There are three modes.", "There are **four** modes.", "number"),
    ("It defaults to 8.", "The default depth is 4.", "number"),
    ("Pass `retries=3`.", "Transport(retries=1)", "number"),
    ("It listens on port 8000.", "Running on http://127.0.0.1:5000/", "number"),
    ("You must be at least 16 years old.", "You must be age 13 or older.", "number"),
    ("It exits with code 2.", "The command exits with code 1.", "number"),
    ("`Client` takes a timeout.", "client = httpx.AsyncClient(timeout=5)", "identifier"),
    ("The Client takes a timeout.", "`AsyncClient` takes a timeout.", "identifier"),
    ("`AsyncClient` takes a timeout.", "`Client` takes a timeout.", "identifier"),
    ("Call `pool.close()`.", "To close it, call `pool.aclose()`.", "identifier"),
    ("Pass the entry as `entries=`.", "List of entries: add(entry=1)", "identifier"),
    ("Set UV_CACHE_PATH.", "Set `UV_CACHE_DIR`.", "identifier"),
    ("It came in 1.0.0.", "Added in 1.1.0.", "number"),
    ("It updates `poetry.lock`.", "It updates `uv.lock`.", "identifier"),
    ("Run `uv cache clean --ci`.", "Run `uv cache prune --ci`.", "identifier"),
    ('Use `Depends(scope="function")`.', 'Use `Depends(scope="request")`.', "identifier"),
    ("Pass `--locked`.", "Pass `--frozen`.", "identifier"),
    ("Run `uv cache purge`.", "`uv cache prune` removes unused entries.", "identifier"),
    ("用 `onUnmounted` 注册。", "用`onMounted`注册回调。", "identifier"),
    ('It says "the pool is never closed".', "The pool is closed on exit.", "quote"),
    ('"Client supports the protocol"', "AsyncClient supports the protocol", "quote"),
    ("文档写道：「组件永远不会被卸载」。", "此时组件会被自动卸载。", "quote"),
    ("Cached wheels are removed by the tool.", "Cached wheels are not removed by the tool.", "contradicted"),
    ("The server doesn't compress large replies.", "The server compresses large replies.", "contradicted"),
    ("Request tracing is enabled at startup.", "Request tracing is disabled at startup.", "contradicted"),
    ("Net sales decreased by 11%.", "Net sales increased by 11%.", "contradicted"),
    ("The file is `uv.toml`.", "It reads `pyproject.toml`.", "identifier"),
    ("计算属性不会被缓存。", "计算属性会被缓存。", "contradicted"),
]


@pytest.mark.parametrize(("claim", "source"), RIGHT)
def test_a_right_or_doubtful_claim_is_left_to_the_model(claim, source):
    assert kinds(claim, source) == []


@pytest.mark.parametrize(("claim", "source", "kind"), WRONG)
def test_a_surely_wrong_claim_fails(claim, source, kind):
    assert kinds(claim, source) == [kind]


def test_an_inference_may_go_beyond_its_evidence_but_not_misquote_it():
    assert kinds("`AsyncClient` waits 9 seconds.", "`Client` waits.", "inferred") == []
    assert kinds('It says "both clients wait alike".', "`Client` waits.", "inferred") == ["quote"]
    assert check_claim("Nothing on `max_age`.", "not_found", [Absence(tool="search", query="age")]) == []


def test_headings_and_table_headers_are_part_of_the_evidence():
    assert kinds("`NO_PROXY` lists hosts.", "A list of hosts.") == ["identifier"]
    assert kinds("`NO_PROXY` lists hosts.", "A list of hosts.", heading="Variables > NO_PROXY") == []
    assert kinds("Its `max_age` is 30.", "| a | 30 |", header="| name | max_age |") == []


@pytest.mark.parametrize("claim", ["AsyncClient takes a timeout.", "Client and AsyncClient take a timeout."])
def test_the_question_lends_no_name_that_the_evidence_has_a_rival_for(claim):
    assert kinds(claim, "httpx.Client(timeout=5)", context="Client or AsyncClient?") == ["identifier"]


def test_the_question_lends_its_own_names_and_figures():
    claim = "For `my_app` with 400 users, use a pool."
    assert kinds(claim, "Use a pool.") == ["number", "identifier"]
    assert kinds(claim, "Use a pool.", context="my_app has 400 users. What now?") == []


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("The flight to gate 41 costs $412.50.", False),
        ("The flight costs $421.50.", True),
        ("Flight and hotel come to $592.50.", False),
        ("3 nights cost $540.", False),
    ],
)
def test_figures_from_tools(claim, wrong):
    flight = ToolResult(tool="flights", args={"gate": 41}, quote='{"price": 412.5}')
    hotel = ToolResult(tool="hotels", args={"nights": 3}, quote='{"per_night": 180}')
    assert bool(check_claim(claim, "stated", [flight, hotel])) == wrong


@pytest.mark.parametrize(
    ("claim", "is_wrong"),
    [
        ("With six years of service you get 2 extra days.", False),
        ("For staff who ask, the bar is six years.", True),
    ],
)
def test_the_askers_figure_may_be_a_premise_but_not_the_rule(claim, is_wrong):
    reasons = figures_only_asked(
        claim, "Extra days start after five years.", "I have served six years. What do I get?"
    )
    assert bool(list(reasons)) == is_wrong
