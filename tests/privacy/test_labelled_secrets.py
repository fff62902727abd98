import pytest

from scar_tools.privacy.labelled_secrets import scrubbed


@pytest.mark.parametrize(
    "form",
    [
        "Authorization: Bearer {}",
        "> Authorization: Basic {}",
        "sent bearer {} twice",
        "< Set-Cookie: {}",
        "DB_PASSWORD={} make up",
        "GET /a?token={}&page=2",
        '{{"password": "{}", "user": "bo"}}',
        "password: {}",
        "psql --password {} -h db",
        "curl -s -u bo:{} localhost",
    ],
)
def test_a_weak_secret_is_known_by_its_label(form):
    value = "session=abc" if "Cookie" in form else "abc123456"
    assert scrubbed(form.format(value)) == form.format("REDACTED")
    assert scrubbed(form.format(value), [value]) == form.format(value)


@pytest.mark.parametrize(
    "text",
    [
        "connect(password=password, token=read_token())",
        "SyntaxError: Unexpected token: }",
        "password authentication failed; the bearer token has expired",
        "error: --token is required, but TOKEN=$CI_TOKEN and secret=None",
        "assert token == 'abc'",
    ],
)
def test_talk_of_secrets_stays(text):
    assert scrubbed(text) == text


def test_no_way_into_the_inbox_keeps_one(repo):
    text = "Error: login failed with password=hunter2"
    told = repo.scar("detect", stdin=text, code=0).out + repo.scar("inbox", "add", text, code=0).out
    files = list((repo.private / "inbox").rglob("*.md"))
    assert len(files) == 2
    assert "hunter2" not in told + "".join(file.read_text("utf-8") for file in files)
