import json

import pytest

THEIRS = '{\n\t"pre-commit": {\n\t\t"commands": {"theirs": {"run": "true"}}\n\t}\n}\n'


@pytest.mark.parametrize("text", [THEIRS, "{}\n"], ids=["theirs", "empty"])
def test_uninstall_gives_lefthooks_json_back(plain, unproven, text):
    plain.write("lefthook.json", text)
    plain.scar("init")
    job = json.loads(plain.read("lefthook.json"))["pre-commit"]["scripts"]
    assert job == {"scar-tools.sh": {"runner": "sh"}}
    plain.scar("uninstall", code=0)
    assert plain.read("lefthook.json") == text
