import pytest

from scar_tools.capture.detect.detector import in_output
from scar_tools.capture.detect.routine import is_routine
from scar_tools.capture.inbox.observe import identity
from tests.capture.detect.test_detector import DEFAULTS, sample

# Each sample of a real tool's output, words that its title needs, and whether it is routine.
TOOLS = {
    "cargo-link": ("undefined symbol: weigh", False),
    "cargo-manifest": ("`2019` is unknown", False),
    "cargo-script": ("protoc is not installed", False),
    "cargo-build": ("mismatched types", True),
    "cmake-command": ('Unknown CMake command "add_parcel"', True),
    "ctest": ("weighs failed", False),
    "eslint-undef": ("'basket' is not defined", True),
    "eslint-unused": ("'total' is assigned a value but never used", True),
    "gcc-header": ("parcel.h: No such file", False),
    "gcc-undeclared": ("‘total’ undeclared", True),
    "gradle-compile": ("incompatible types", True),
    "gradle-dependency": ("Cannot resolve external dependency com.example:parcel", False),
    "gradle-task": ("':ship': The signing key has expired", False),
    "gradle-test": ("CartTest > addsUp failed", False),
    "java": ("NumberFormatException", False),
    "javac": ("variable total", True),
    "ld-gold": ("undefined reference to 'Gate::open()'", False),
    "ld-library": ("cannot find -lparcel", False),
    "ld-twice": ("multiple definition of `rate'", False),
    "ld-undefined": ("undefined reference to `weigh_parcel'", False),
    "make-cp": ("cannot stat 'rates.csv'", False),
    "maven-dependency": ("Could not resolve dependencies", False),
    "maven-pom": ("com.example:parcel:jar is missing", False),
    "maven-symbol": ("variable total", True),
    "maven-test": ("addsUp(CartTest) failed", False),
    "maven-types": ("incompatible types", True),
    "minitest": ("CartTest#test_adds failed", False),
    "mkdocs": ("A reference to 'gone.md'", False),
    "mocha-cart": ("cart when empty adds up failed", False),
    "mocha-login": ("login when empty locks out failed", False),
    "node-test": ("adds up failed", False),
    "npm-child": ("no licence file", False),
    "npm-missing": ("patch-shop: not found", True),
    "npm-peer": ("unable to resolve dependency tree: Found: b@", False),
    "npm-script": ('Missing script: "build"', True),
    "rake": ("The signing key has expired", False),
    "ruff": ("`os` imported but unused", True),
    "sass": ("Undefined variable: $brand", False),
    "tar": ("not in gzip format", False),
    "terraform-argument": ('"colour" is not expected', False),
    "terraform-plain": ('"weight" is not expected', False),
}


def found(text, exit_code=1):
    return in_output(text, DEFAULTS, exit_code, "./build")


@pytest.mark.parametrize("name", TOOLS)
def test_the_title_says_what_failed_with_or_without_an_exit_code(name):
    words, routine = TOOLS[name]
    failure = found(sample(name))
    assert words in failure.title
    assert is_routine(failure) == routine
    assert identity(found(sample(name), None)) == identity(failure)


@pytest.mark.parametrize("name", TOOLS)
def test_a_failure_is_the_same_elsewhere_and_inside_a_container_build(name):
    text = sample(name)
    moved = text.replace("/srv/shop", "/home/ann/work").replace(".c:2:", ".c:71:")
    framed = "".join(f"#9 0.{n} {line}\n" for n, line in enumerate(text.split("\n")))
    assert identity(found(text)) == identity(found(moved)) == identity(found(framed))


def test_different_failures_are_different_items():
    items = {name: identity(found(sample(name))) for name in TOOLS}
    assert items.pop("javac") == items["maven-symbol"]  # one mistake, through two tools
    assert len(set(items.values())) == len(items)


@pytest.mark.parametrize("name", ["eslint-pass", "gcc-pass"])
def test_warnings_are_no_failure(name):
    assert found(sample(name), None) is None


def test_the_next_line_of_a_log_is_not_a_detail():
    log = "2026-02-14 09:30:05 ERROR queue is stuck\n2026-02-14 09:30:06 INFO serving {}"
    assert identity(found(log.format("'carts'"))) == identity(found(log.format("'users'")))


def test_a_script_that_passes_on_a_failure_is_not_the_failure():
    wrapper = (
        'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
        "subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2."
    )
    assert "weigh_parcel" in found(sample("ld-undefined") + wrapper).title


def test_a_syntax_error_under_pytest_is_titled_with_the_error_and_not_its_place():
    report = '___ ERROR collecting a.py ___\nE     File "a.py", line 1\nE   TabError: mixed'
    assert found(report).title == "a.py failed: TabError: mixed"


@pytest.mark.parametrize("text", ["status: not started", "result: invalid rows: 0"])
def test_a_field_of_a_report_is_no_complaint(text):
    assert found(text, None) is None


def test_a_compiler_that_passes_on_its_linkers_failure_is_not_the_failure():
    relay = "clang: error: linker command failed with exit code 1 (use -v to see invocation)"
    assert "_weigh" in found(f'Undefined symbols:\n  "_weigh", referenced from:\n{relay}').title
