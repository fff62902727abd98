import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scar_tools.brain.settings.tables import DetectSettings
from scar_tools.capture.detect.detector import in_either, in_message, in_output
from scar_tools.capture.inbox.fingerprints import fingerprint
from scar_tools.errors import ScarError

DEFAULTS = DetectSettings()
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in load\n    f()\n'


def sample(name):
    """What the real tool printed, less this machine's paths."""
    return (Path(__file__).with_name("samples") / f"{name}.txt").read_text("utf-8")


def identity(text):
    found = in_either(text, DEFAULTS)
    return found.trigger, fingerprint(found.identity), found.names


@pytest.mark.parametrize("exit_code", [None, 1])
@pytest.mark.parametrize(
    ("name", "trigger", "title"),
    [
        ("pytest", "test", "test_discount and 1 more failed: KeyError: 'rate'"),
        ("pytest-quiet", "test", "test_discount and 1 more failed: KeyError: 'rate'"),
        ("pytest-collect", "test", "test_b.py failed: ModuleNotFoundError: No module named"),
        ("jest", "test", "cart › adds prices failed: expect(received).toBe(expected)"),
        ("go", "test", "TestTotal/two_items failed: got 3, want 5"),
        ("go-verbose", "test", "TestTotal/two_items failed: got 3, want 5"),
        ("go-build", "test", "Tests failed: undefined: missing"),
        ("cargo", "test", "tests::total failed: assertion `left == right` failed"),
        ("cargo-build", "error", "error[E0308]: mismatched types"),
        ("python", "error", "RuntimeError: bad config"),
        ("node", "error", "TypeError: Cannot read properties of undefined (reading 'name')"),
    ],
)
def test_real_tools_that_failed(name, trigger, title, exit_code):
    text = sample(name)
    coloured = "".join(f"\x1b[31m{line}\x1b[0m\r\n" for line in text.splitlines())
    for form in (text, coloured, text.replace("\n", "\r")):
        found = in_output(form, DEFAULTS, exit_code)
        assert found.trigger == trigger
        assert found.title.startswith(title)


@pytest.mark.parametrize("exit_code", [None, 0])
@pytest.mark.parametrize("tool", ["pytest", "jest", "go", "cargo"])
def test_a_passing_run_may_print_errors(tool, exit_code):
    assert in_output(sample(f"{tool}-pass"), DEFAULTS, exit_code) is None


FAILURES = {
    "test": [
        "FAILED tests/test_a.py::test_x - AssertionError: assert 1 == 2",
        "=== 1 failed, 3 passed in 0.12s ===",
        "3 failed, 10 passed",
        "Tests:       2 failed, 5 passed, 7 total",
        "FAIL: test_sum (tests.SumTest.test_sum)\nAssertionError: 1 != 2",
        "not ok 2 - adds prices",
        "FAILED test_login",
        "test_login FAILED",
        "Tests failed",
    ],
    "api": [
        "Got a 429 from /v1/search",
        "HTTP/1.1 503 Service Unavailable",
        "HTTP/2 404",
        "curl: (22) The requested URL returned error: 403",
        "Request failed with status code 401",
        '10.0.0.1 - - [14/Feb/2026:09:30:05] "POST /orders HTTP/1.1" 500 12',
        "GET /api/orders/17 502 12ms",
        "422 Unprocessable Entity",
        TRACEBACK + "requests.exceptions.HTTPError: 500 Server Error: for url: http://shop/x",
    ],
    "deployment": [
        "ROLLBACK: deploy 12 reverted",
        "Health check timed out, rolling back to revision 41",
        "deployment.apps/web rolled back",
        "Rollback was a success! Happy Helming!",
        "shop-stack UPDATE_ROLLBACK_COMPLETE",
        "Deployment failed after 3 attempts",
    ],
    "migration": [
        "Migration 0042_add_index failed: column already exists",
        "ERROR: Migration V3__add.sql failed",
        "error: failed to apply migration 20260214_users",
        "StandardError: An error has occurred, this and all later migrations canceled:",
        "alembic.util.exc.CommandError: Can't locate revision identified by 'ab12'",
        "Running migrations:\n  Applying shop.0002_price..." + TRACEBACK + "ProgrammingError: x",
    ],
    "error": [
        "AssertionError",
        "Build failed",
        "Error: Stripe webhook handler timed out",
        "npm ERR! Test timeout of 5000ms",
        "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
        "main.c:3:5: error: expected ';'",
        "2026-02-14 09:30:05,123 ERROR worker could not lock the queue",
        "fatal: refusing to merge unrelated histories",
        "panic: runtime error: index out of range [3] with length 2",
        'Exception in thread "main" java.lang.NullPointerException',
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "Error: getaddrinfo ENOTFOUND db",
        "npm error Missing script: build",
        "bash: pnpm: command not found",
        "thread 'main' panicked at src/main.rs:2:5:\nno config",
        "web-1 | " + TRACEBACK.replace("\n", "\nweb-1 | ") + "KeyError: 'id'",
    ],
    "user": [
        "no, that's wrong",
        "No, that’s wrong. Can you use the staging database?",
        "That's wrong, can you use the local date?",
        "I meant the other config file",
        "Sorry, I meant staging",
        "not tabs, spaces",
        "Not the users table, the accounts table.",
        "No, not npm, pnpm",
        "Use pnpm, not npm",
        "No, don't mock the database",
        "That's not what I asked for",
        "You edited the wrong file.",
        "Wrong branch!",
        "It's not a list, it's a dict",
        "Don't use var, use const",
        "I told you to keep the tests",
        "Stop adding comments",
        "No, that's wrong: it returns HTTP 500 now",
    ],
}
HARMLESS = [
    "Please return HTTP 404 when the user is missing",
    "We should handle the 500 Internal Server Error case",
    "Write docs on rolling back a deploy",
    "Do we get HTTP 500 here",
    "Actually, not Redis, let's go with Memcached",
    "It's not urgent, it's just a thought",
    "rollback: not needed",
    "Tests failed: 0",
    "Is that wrong?",
    "What did you mean by that?",
    "is that not right",
    "Did I say I meant staging?",
    "Why does it return HTTP 500?",
    "Should we be rolling back the release?",
    "Let me know if that's wrong.",
    "Actually, let's use Postgres instead.",
    "No wait, I changed my mind, use Redis instead",
    "On second thought, not Redis, Postgres.",
    "No problem, thanks",
    "No, that's fine",
    "No, don't worry about it",
    "Not sure, try both",
    "Not bad, thanks!",
    "Not now, maybe later",
    "That's exactly what I meant",
    "I meant to ask about the docs",
    "There is nothing wrong with it",
    "Stop the server and run the tests",
    'Add a test for the message "no, that\'s wrong"',
    "Fix the error handling in the migration script",
    "12 passed, 0 failed",
    "Tests: 0 failed, 12 passed",
    "Found 0 errors in 3 files",
    "Migrations: 4 applied, 0 failed",
    "Migration complete. failed: 0",
    "Deployment finished: 0 failed",
    "Deployed; no rollback triggered",
    "  --atomic   the release is rolled back on failure",
    "INFO sqlalchemy.engine ROLLBACK",
    "HTTP/1.1 200 OK\nContent-Length: 500",
    "Processed 404 files in 500 ms",
    '"GET /favicon.ico HTTP/1.1" 404 -',
    "    raise ValueError('bad')\nexcept KeyError as error:",
    "    assert response.status_code == 404",
    "    return Response(status=404)",
    "  res.json({ status: 404, error: 'gone' });",
    "  error: string;",
    "    >>> f()\n    Traceback (most recent call last):\n    ...\n    ValueError: x\npass",
    "  ✓ answers 404 Not Found for a stranger",
    "tests/test_a.py::test_migration_failed PASSED",
    "warning: unused variable `error`",
    TRACEBACK + "KeyboardInterrupt",
]
OUTAGES = [
    "The third-party API is down (503 Service Unavailable)",
    "Error: connection to api.stripe.com timed out",
    "fatal: unable to access 'https://github.com/a/b/': Could not resolve host: github.com",
    "fatal: unable to access 'https://github.com/a/b/': The requested URL returned error: 503",
    "npm ERR! code E503\nnpm ERR! 503 Service Unavailable - GET https://registry.example.org/x",
    "Error: getaddrinfo EAI_AGAIN mirror.example.com",
    'API Error: 529 {"type":"overloaded_error"}',
    "HTTP 502 from api.github.com",
    TRACEBACK + "socket.gaierror: [Errno -3] Temporary failure in name resolution",
]


@pytest.mark.parametrize(
    ("trigger", "text"), [(trigger, text) for trigger, texts in FAILURES.items() for text in texts]
)
def test_failures(trigger, text):
    assert in_either(text, DEFAULTS).trigger == trigger


@pytest.mark.parametrize("text", HARMLESS)
def test_not_failures(text):
    assert in_either(text, DEFAULTS) is None


@pytest.mark.parametrize("text", OUTAGES)
def test_outages_are_not_the_projects_failures(text):
    assert in_output(text, DEFAULTS) is None
    assert in_output(text, DEFAULTS, 1) is None


def test_the_exit_code_settles_doubt():
    assert in_output("Error: retrying", DEFAULTS, 0) is None
    assert in_output(sample("pytest"), DEFAULTS, 0, "pytest | tail -50").trigger == "test"
    assert in_output("HTTP/1.1 500 Oops", DEFAULTS, 0).trigger == "api"
    assert in_output("out of cheese", DEFAULTS, 3, "make").title.endswith("with 3: out of cheese")
    assert in_output("Exit code 2\nout of cheese", DEFAULTS).exit_code == 2
    assert in_output(sample("python"), DEFAULTS, 130) is None


@pytest.mark.parametrize(
    ("command", "exit_code", "counts"),
    [
        ("cat old.log | head -50", None, False),
        ("git log -3", 0, False),
        ("cd x && grep -r Error .", 1, False),
        ("scar distill", 0, False),
        ("X=1 /opt/bin/scar-tools check", 1, False),
        ("python -m scar_tools status", 0, False),
        ("scar run -- pytest", 1, False),
        ("pytest | scar detect", 0, False),
        ("scar recall dates; pytest", 1, True),
        ("pytest | grep -v x", None, True),
    ],
)
def test_commands_that_only_show_a_failure(command, exit_code, counts):
    assert bool(in_output(sample("pytest"), DEFAULTS, exit_code, command)) == counts


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("{} ERROR queue is stuck", "2026-02-14T09:30:05.123Z", "2027-11-01T23:01:59.000Z"),
        ("ERROR lock held since {}", "Mon, 02 Feb 2026 9:30 AM", "Fri, 13 Nov 2026 11:02 PM"),
        (
            "Error: job {} died",
            "0b9f1c52-7a3e-4d11-9c0a-aaaabbbbcccc",
            "f" * 8 + "-abcd" * 3 + "-" + "e" * 12,
        ),
        ("Error: pod {} died", "web-7d9f8c6b5-x2k4q", "web-55c6dd7f9-b8m3z"),
        ("Error: pod {} died", "web-7d9f8c6b5-xkqzp", "web-55c6dd7f9-mnbvc"),
        ("Error: no order with id={}", "ABCDEF", "QWERTY"),
        ("Error: no user {}", "u42", "xyz789"),
        ("Error: request {} failed", "8f3a2b1c", "deadbeef"),
        ("Error: no charge {}", "ch_3MtwBwLkdIwHu7ix", "ch_9AbcDefGhiJklMno"),
        ("Error: denied, request id: {}", "QWERTY", "a-9"),
        ("Error: bad object at {}", "0x7f3a2c", "0xdeadbeef"),
        ("Error: cannot open '{}'", "/home/ann/x/data.csv", "C:\\Users\\bo\\tmp\\in.csv"),
        ("Error: refused by {}", "10.0.0.7:5432", "db-2.internal:6543"),
        ("Error: refused by {}", "[fe80::1c2:ff]:80", "localhost:8080"),
        ("Error: no user {}", "ann@example.com", "bo@example.org"),
        ("Error: gave up after {}", "350ms", "2.5 s"),
        ("GET {} 500", "http://10.0.0.1/orders/17?at=1", "https://shop.example.com/orders/904"),
        ("{}: error: no such field", "src/a.c:3:5", "b.c:91:1"),
    ],
)
def test_a_repeat_does_not_look_new(form, one, other):
    assert identity(form.format(one)) == identity(form.format(other))


@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        (TRACEBACK + "KeyError: '{}'", "email", "user_id"),
        ("GET /orders {}", "404", "500"),
        ("GET {} 500", "/orders/1", "/users/1"),
        ("Request failed with status code {}", "401", "403"),
        ("--- FAIL: TestTotal/{} (0.00s)", "empty", "two_items"),
        ("FAILED a.py::test_issue_{} - assert 1 == 2", "1234", "5678"),
        ("Migration {} failed", "0042_add_index", "0043_drop_users"),
        ("TypeError: expected {}", "int32", "int64"),
        ("error[{}]: bad", "E0308", "E0599"),
    ],
)
def test_another_failure_does(form, one, other):
    assert identity(form.format(one)) != identity(form.format(other))


def test_a_failure_is_found_anywhere_in_a_long_output():
    padding = "compiling one more file\n" * 50_000
    for text in (sample("go") + padding, padding + sample("go"), padding + sample("go") + padding):
        assert in_output(text, DEFAULTS).trigger == "test"


def test_a_teams_own_patterns():
    settings = DetectSettings(
        {"patterns": [r"^QUOTA \d+"], "corrections": ["(?i)^nein"], "ignore": ["flaky"]}
    )
    assert in_output("ok\nQUOTA 7 hit", settings, 0).title == "QUOTA 7 hit"
    assert in_message("Nein, das ist falsch", settings).trigger == "user"
    assert in_output("Error: flaky again", settings, 1) is None
    assert in_output("a" * 900 + "!", DetectSettings({"patterns": ["^(a+)+$"]})) is None


@pytest.mark.parametrize("pattern", ["(", "(?<=a)b", "x*", ""])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(ScarError, match=r"`detect.patterns`, number 2"):
        in_output("text", DetectSettings({"patterns": ["fine", pattern]}))


@given(
    st.lists(
        st.sampled_from(sample("pytest").split("\n") + sample("cargo").split("\n")) | st.text()
    )
)
def test_any_output_of_a_failed_command_is_survived(lines):
    found = in_output("\n".join(lines), DEFAULTS, 1)
    assert found is None or found.title.strip()


def test_plain_output_loads_no_pattern_and_no_parser():
    code = (
        "import sys; from scar_tools.capture.detect.detector import *;"
        "in_output('all is well', DetectSettings()); in_message('add a button', DetectSettings());"
        "print([m for m in sys.modules if m.endswith(('faults', 'noise', 'yaml', 're2'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
