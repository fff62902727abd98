"""Credentials, e-mail addresses, home folders and private addresses.

Secrets are generated, so that this file holds none for any scanner to find.
"""

import base64
import json
import random
import string

import pytest
import yaml

from scar_tools.privacy.credentials import redact
from scar_tools.privacy.scanner import Allowed, Scanner

SCANNER = Scanner([])
RANDOM = random.Random(7)


def noise(size, alphabet=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(alphabet, k=size))


def b64(text):
    return base64.b64encode(text.encode()).decode()


def codes(text, scanner=SCANNER):
    return [hit.code.removeprefix("leak.") for hit in scanner.scan(text)]


KEY = "PRIVATE " + "KEY-----"
SECRETS = [
    ("use {} here", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
    ("GH={}", "ghp_" + noise(36)),
    ("`{}`", f"github_pat_{noise(22)}_{noise(59)}"),
    ("({})", "glpat-" + noise(20)),
    ("{}", f"xoxb-{noise(12, string.digits)}-{noise(24)}"),
    (
        "https://hooks.slack.com/services/{}",
        f"T0{noise(7, 'ABC123')}/B0{noise(7, 'ABC123')}/{noise(24)}",
    ),
    ("{}.", "sk_live_" + noise(24)),
    ("{}", "sk-ant-api03-" + noise(90)),
    ("{}", "sk-" + noise(48)),
    ("?k={}&x=1", "AIza" + noise(35)),
    ("{}", "hf_" + noise(34)),
    ("{}", "npm_" + noise(36)),
    ("{}", f"SG.{noise(22)}.{noise(43)}"),
    ("jwt {}", f"eyJ{noise(30)}.eyJ{noise(60)}.{noise(43)}"),
    ("a\n{}\nb", f"-----BEGIN RSA {KEY}\n{noise(64)}\n{noise(20)}==\n-----END RSA {KEY}"),
    ('"{}"', f"-----BEGIN {KEY}\\n{noise(64)}\\n-----END {KEY}"),
    ("{}\n\nIt was cut short.", f"-----BEGIN OPENSSH {KEY}\n{noise(70)}"),
    ("postgres://app:{}@db.example.com/x", "tr0ub4dor"),
    ("redis://:{}@cache:6379", "w!nter@" + noise(6)),
    ("https://{}@git.example.com/a.git", noise(32)),
    ("curl -u ops:{} https://example.com", "Blue7horse"),
    ("Authorization: Bearer {}", noise(32)),
    ("-H 'Authorization: Basic {}'", b64("ops:" + noise(9))),
    ('{{"Authorization": "Token {}"}}', noise(40, "0123456789abcdef")),
    ("aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ('{{"clientSecret":"{}","a":1}}', noise(32)),
    ("X-Api-Key: {}", noise(32, "0123456789abcdef")),
    ("export DB_PASSWORD={}", "Summer2031!"),
    ('api_key: str = "{}"', noise(30)),
    ("**Password:** `{}`", noise(12) + "7"),
    ("deploy --token {} --now", noise(28)),
    ("Server=db;Pwd={};Pooling=true", noise(12) + "4"),
    ("AccountKey={};", noise(86) + "=="),
    ("data: {}", b64("GH=ghp_" + noise(36))),
    ("next=%2F%3Ftoken%3D{}", noise(32)),
]


@pytest.mark.parametrize(("context", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_only_the_secret_is_redacted(context, secret):
    text = context.format(secret)
    assert codes(text) == ["credential"]
    assert secret not in SCANNER.scan(text)[0].message
    assert redact(text) == context.format("REDACTED")
    assert codes(redact(text)) == []


def test_redaction_keeps_yaml_and_json_valid():
    token = "ghp_" + noise(36)
    document = f"a: {token}\nb: '{token}'\nc: [{token}, x]\n"
    assert yaml.safe_load(redact(document)) == {
        "a": "REDACTED",
        "b": "REDACTED",
        "c": ["REDACTED", "x"],
    }
    nested = json.dumps({"log": f'password="{noise(20)}"\nnext'})
    assert json.loads(redact(nested)) == {"log": 'password="REDACTED"\nnext'}


@pytest.mark.parametrize("size", [20, 32, 40])
@pytest.mark.parametrize(
    "alphabet",
    [
        "0123456789abcdef",
        string.ascii_lowercase + string.digits,
        string.ascii_letters + string.digits + "-_",
    ],
)
def test_generated_values_are_nearly_always_seen_as_secrets(size, alphabet):
    seeded = random.Random(size)
    values = ["".join(seeded.choices(alphabet, k=size)) for _ in range(300)]
    assert sum(bool(codes(f"API_TOKEN={value}")) for value in values) >= 291


@pytest.mark.parametrize(
    "text",
    [
        "C:\\Users\\user.claude\\CLAUDE.md",
        "AKIAIOSFODNN7EXAMPLE", "ghp_" + "x" * 36, "sk-ant-your-key-goes-here-please-ok",
        "task-" + noise(40), "password = os.environ['DB_PASSWORD_2']",
        "token: ${{ secrets.TOKEN2 }}", "api_key=<YOUR_API_KEY>", "password: changeme123",
        "secret = settings.oauth2.client_secret", "postgres://user:password@localhost/db",
        "postgres://postgres:postgres@db/x", "https://x:${TOKEN}@example.com",
        "Authorization: Bearer $TOKEN", "max_tokens: 4096", "cache_key: " + noise(32),
        "commit " + noise(40, "0123456789abcdef"), f"-----BEGIN {KEY}",
        "key: ed25519.Ed25519PrivateKey", "token = getAccessTokenForUser2", "password: argon2id",
        "secret: prod-db-credentials-v2", "Authorization: Basic " + b64("user:pass"),
        "a@example.com", "a@mail.example.org", "git@github.com:a/b.git", "noreply@anthropic.com",
        "1+a@users.noreply.github.com", "pkg@1.2.3", "icon@2x.png", "actions/checkout@v4.1.x",
        "getty@tty1.service", "x\\n@pytest.fixture", "you@company.com", "@scope/pkg@latest",
        "/home/user/x", "/Users/you/x", "/home/runner/work", "C:\\Users\\user\\.nuget",
        "/home/$USER", "/Users/<name>/x", "https://example.com/home/pricing", "src/home/banner.ts",
        "/users/mdraven", "127.0.0.1", "0.0.0.0", "192.0.2.7", "10.0.0.0/8", "8.8.8.8",
        "172.32.0.1", "v10.2.3.4", "10.0.19041.1", "1.10.2.3.4", "host.docker.internal:80",
        "kotlin.jvm.internal", ".env.local",
    ],
)  # fmt: skip
def test_harmless_text_passes(text):
    assert codes(text) == []
    assert redact(text) == text


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("email", "Ask m.draven+ops@vexlor.io."), ("email", "<maëlle@vexlor.co.uk>"),
        ("email", "mailto:md%40vexlor.io"), ("email", "md&#64;vexlor.io"), ("email",
        "_md@vexlor.io_"), ("email", "md@notexample.com"), ("email",
        "https://example.com/?to=md@vexlor.io"), ("email", "联系md@vexlor.io获取"),
        ("home-folder", "at /home/mdraven/app"), ("home-folder", "file:///Users/m.draven/x"),
        ("home-folder", "C:\\Users\\nadia\\x"), ("home-folder", '"c:\\\\users\\\\mdraven"'),
        ("home-folder", "/mnt/c/Users/mdraven"), ("home-folder", "%2Fhome%2Fmdraven%2F"),
        ("home-folder", "**/home/mdraven/app**"), ("home-folder", "<code>/home/mdraven</code>"),
        ("home-folder", "gcc -I/home/mdraven/include"),
        ("home-folder", "C:\\Users\\john.draven\\x"),
        ("home-folder", "/home/alice/src"),
        ("home-folder", "/Users/jdoe/src"),
        ("private-address", "10.42.7.19:5432"), ("private-address", "at 172.20.3.4."),
        ("private-address", "http://192.168.14.2/"), ("private-address", "100.99.1.8"),
        ("private-address", "[fd7a:115c:a1e0::53]"), ("private-address", "pg-07.vexlor.internal"),
        ("private-address", "https://wiki.vexlor.corp/x"), ("private-address",
        "http://jenkins.internal:8080"),
    ],
)  # fmt: skip
def test_personal_detail_is_found_and_masked(code, text):
    assert codes(text) == [code]
    assert codes(SCANNER.mask(text)) == []


def test_allowlists_extend_the_built_in_ones():
    token = "ghp_" + noise(36)
    text = f"a@vexlor.io b@holt.dev /home/mdraven/x 10.42.7.19 192.168.14.2 {token} c@example.com"
    allowed = Allowed(
        ("*@vexlor.io", "holt.dev"), ("/home/mdraven",), ("10.42.0.0/16", "192.168.*"), (token,)
    )
    assert len(codes(text)) == 6
    assert codes(text, Scanner([], allowed)) == []
    assert codes("a@holt.io 10.43.7.19", Scanner([], allowed)) == ["email", "private-address"]
    assert redact(token, [token[:8] + "*"]) == token


def test_a_key_block_that_was_cut_short_is_still_a_key():
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    assert redact(f"{begin}\nMIIEowIBAAKCAQEA\n{end}") == "REDACTED"
    assert redact(prose := f"It opens with {begin} and ends with {end}.") == prose


@pytest.mark.parametrize("other", ["x7Kq9vR2mT4w%21Zp", "x7Kq9vR2mT4w!Zp"])
def test_a_secret_that_one_line_marks_is_redacted_where_nothing_marks_it(other):
    url = "postgresql://till:{}@db.internal/sales"
    text = f"{url.format('x7Kq9vR2mT4w%21Zp')}\nIt has a mark in it: `{other}`."
    assert redact(text) == f"{url.format('REDACTED')}\nIt has a mark in it: `REDACTED`."


def test_a_working_directory_is_no_password():
    assert codes("- assigned `pwd`: `/Users/build/trees/m7-ui-99-overview`") == []
