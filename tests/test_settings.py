"""Which setting wins, and which key goes to which URL. Nothing here sends a request."""

from pathlib import Path

import pytest

from chapterverse.errors import InputError
from chapterverse.settings import DEFAULT_MODEL, OPENAI_URL, Prices, Settings
from chapterverse.store.setup import Flags, Setup

LOCAL, OTHER = "http://localhost:1/v1", "http://localhost:2/v1"
KEY, URL, MODEL = "OPENAI_API_KEY", "OPENAI_BASE_URL", "CHAPTERVERSE_MODEL"


@pytest.fixture
def load(monkeypatch):
    def load(environment, dotenv=None):
        for name in (KEY, URL, MODEL):
            monkeypatch.delenv(name, raising=False)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        Path(".env").write_text("".join(f"{name}={value}\n" for name, value in (dotenv or {}).items()))
        return Settings.load()

    return load


def described(endpoint):
    return endpoint and (endpoint.model, endpoint.base_url, endpoint.key())


@pytest.mark.parametrize(
    ("flags", "environment", "dotenv", "expected"),
    [
        ({}, {}, {}, None),
        ({}, {KEY: " ", URL: ""}, {}, None),
        ({"model": "None"}, {KEY: "own"}, {}, None),
        ({}, {KEY: " own\n"}, {KEY: "file"}, (DEFAULT_MODEL, OPENAI_URL, "own")),
        ({}, {}, {KEY: "file", MODEL: "f"}, ("f", OPENAI_URL, "file")),
        ({}, {URL: f"{LOCAL}/", MODEL: "e"}, {URL: OTHER, MODEL: "f"}, ("e", LOCAL, None)),
        ({"model": "m", "base_url": OTHER}, {URL: LOCAL, MODEL: "e", KEY: "own"}, {}, ("m", OTHER, "own")),
        ({}, {KEY: "own"}, {URL: LOCAL, MODEL: "f"}, ("f", LOCAL, None)),
        ({}, {KEY: "own"}, {URL: LOCAL, MODEL: "f", KEY: "file"}, ("f", LOCAL, "file")),
    ],
)
def test_flags_win_then_the_environment_then_dotenv(load, flags, environment, dotenv, expected):
    assert described(load(environment, dotenv).endpoint(**flags)) == expected


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({URL: LOCAL}, "needs a model"),
        ({MODEL: "m"}, KEY),
        ({KEY: "sk-é"}, KEY),
        *(({MODEL: "m", URL: url}, URL) for url in ("localhost:1", "http://", "http://a:b/", "http://a b/")),
        *(({MODEL: "m", URL: url}, "secret") for url in ("http://me:hunter2@a/", "http://a/?key=hunter2")),
        *(({KEY: "k", "CHAPTERVERSE_TIMEOUT": value}, "seconds") for value in ("soon", "0", "nan", "1e99")),
        *(({"CHAPTERVERSE_PRICES": value}, "INPUT,OUTPUT") for value in ("1", "1,x", "1,-2", "1,2,3,4")),
        ({"CHAPTERVERSE_DOCS": "~no-such-user/docs"}, "CHAPTERVERSE_DOCS"),
    ],
)
def test_a_bad_setting_is_named(load, values, named):
    settings = load(values)
    with pytest.raises(InputError, match=named) as error:
        _ = described(settings.endpoint()), settings.prices, settings.docs
    assert "hunter2" not in str(error.value)


def test_an_endless_timeout_flag_is_refused(load):
    with pytest.raises(InputError, match="--timeout"):
        load({KEY: "k"}).endpoint(timeout=float("inf"))


def test_cached_tokens_cost_as_much_as_others_unless_priced(load):
    assert load({"CHAPTERVERSE_PRICES": "1, 4"}).prices == Prices(1, 4, 1)
    assert load({"CHAPTERVERSE_PRICES": "1,4,0.1"}).prices == Prices(1, 4, 0.1)


def test_dotenv_is_read_as_windows_saves_it_or_refused():
    Path(".env").write_bytes(f'{MODEL}="m"\r\nexport {URL}={LOCAL} # mine\r\n'.encode("utf-8-sig"))
    assert described(Settings.load().endpoint()) == ("m", LOCAL, None)
    for encoding in ("utf-16", "utf-16-le"):
        Path(".env").write_text(f"{MODEL}=m", encoding=encoding)
        with pytest.raises(InputError, match="UTF-8"):
            Settings.load()


def test_a_path_in_dotenv_is_relative_to_that_file_and_never_names_programs(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/.env").write_text("CHAPTERVERSE_DOCS=docs\nCHAPTERVERSE_MCP_CONFIG=tools.json")
    settings = Settings.load(tmp_path / "project/.env")
    assert (settings.roots, settings.mcp_config) == ([tmp_path / "project/docs"], None)


def test_settings_never_print_the_key(load):
    settings = load({KEY: "hunter2"}, {KEY: "hunter3"})
    assert "hunter" not in f"{settings!r} {settings.endpoint()!r}"


def test_a_thread_keeps_its_flags_and_follows_the_other_settings(load):
    setup = Setup.new(Flags(model="flag"), load({URL: LOCAL}))
    assert described(setup.again(Flags(), load({})).endpoint) == ("flag", LOCAL, None)
    later = load({URL: OTHER, MODEL: "e", KEY: "own"})
    assert described(setup.again(Flags(), later).endpoint) == ("flag", OTHER, "own")
    assert setup.again(Flags(model="new"), later).endpoint.model == "new"


def test_a_key_that_turns_up_later_does_not_end_quote_mode(load):
    assert Setup.new(Flags(), load({})).again(Flags(), load({KEY: "own"})).endpoint is None


def test_a_thread_at_openai_asks_for_its_key(load):
    setup = Setup.new(Flags(), load({KEY: "own"}))
    with pytest.raises(InputError, match=KEY):
        setup.again(Flags(), load({}))
