"""Every provider's shape is found bare in a log line. The tokens are made when the test runs."""

import random
import re
import re._parser as parser
import string

import pytest

from scar_tools.privacy.credentials import redact
from scar_tools.privacy.providers import MARKED, TOKENS
from scar_tools.privacy.scanner import Scanner

SCANNER = Scanner([])
SHAPES = [re.escape(prefix) + rest for _, prefixes, rest in TOKENS for prefix in prefixes]
SHAPES += [f"(?:{a}){re.escape(mark)}{b}" for _, marks, a, b in MARKED for mark in marks]
SHAPES += ["acme_sk_[A-Za-z0-9]{32}", "sk_[0-9a-f]{48}", "ak_live_[A-Za-z0-9]{40}"]


def sample(parsed, choose):
    """A text that fits a parsed pattern, apart from its look-arounds."""
    text = ""
    for operator, value in parsed:
        if operator.name == "LITERAL":
            text += chr(value)
        elif operator.name == "IN":
            ranges = (range(v[0], v[1] + 1) for op, v in value if op.name == "RANGE")
            letters = [chr(code) for each in ranges for code in each]
            if any(op.name == "CATEGORY" for op, _ in value):
                letters += string.ascii_letters + string.digits
            text += choose(letters or [chr(v) for _, v in value])
        elif operator.name.endswith("REPEAT"):
            text += "".join(sample(value[2], choose) for _ in range(value[0]))
        elif operator.name == "SUBPATTERN":
            text += sample(value[3], choose)
        elif operator.name == "BRANCH":
            text += sample(choose(value[1]), choose)
    return text


def test_each_shape_is_found_and_redacted_in_a_log_line():
    choose, missed = random.Random(3).choice, []
    for shape in SHAPES:
        token = sample(parser.parse(shape), choose) + "%2Bq7" * shape.startswith("AAAA")
        line = f"12:00:01 call failed with {token}. Giving up"
        if [hit.code for hit in SCANNER.scan(line)] != ["leak.credential"] or token in redact(line):
            missed.append(shape)
    assert missed == []


@pytest.mark.parametrize(
    "text",
    [
        "rnd_generatorForEveryParticleInTheScene", "secret_loadedFromTheEnvironmentWhenStarting",
        "cache-key-9f86d081884c7d659a2feaa0c55ad015", "pk_live_" + "aZ3kQ9xL0pW7" * 3,
        "msg_01" + "aZ3kQ9xL0pW7" * 3, "cache_key_9f86d081884c7d659a2feaa0c55ad015",
        "this@Printer.name", "return@forEach.also", "super@Outer.run", "y = x@self.data",
        "out = x@w.weight", "q@k.mT", "A@B.data[0]", "pass@value.setter", "x@w1.data",
        "react@next.canary", "uses: owner/action@release.stable", "python@3.12.lts",
    ],
)  # fmt: skip
def test_code_is_no_credential_and_no_address(text):
    assert SCANNER.scan(text) == []


@pytest.mark.parametrize(
    "text",
    ["(md@vexlor.ventures)", "to = md@Vexlor.no", "md@mail.vexlor.local", "return@vexlor.com"],
)
def test_an_address_with_a_rare_ending_is_still_found(text):
    assert [hit.code for hit in SCANNER.scan(text)] == ["leak.email"]


@pytest.mark.parametrize(
    "form",
    [
        "ghs_1234567_eyJ{30}.eyJ{300}.{86}", "xoxe.xoxb-1-{120}", "xoxe-1-{120}", "{76}AZDO{4}",
        "glpat-{40}.01.1a0b7k3zq", "acme-glpat-{20}", "glcbt-eyJ{30}.eyJ{200}.{86}", "bkaj_{90}",
        "ddsat_{50}", "cfut_{40}9f86d081", "sb_secret_{22}_{8}",
    ],
)  # fmt: skip
def test_tokens_in_the_forms_that_their_providers_describe_are_redacted_whole(form):
    choose, letters = random.Random(5).choices, string.ascii_letters + string.digits
    token = re.sub(r"\{(\d+)\}", lambda size: "".join(choose(letters, k=int(size[1]))), form)
    assert re.fullmatch(r"got (acme-|xoxe\.)?REDACTED twice", redact(f"got {token} twice"))
