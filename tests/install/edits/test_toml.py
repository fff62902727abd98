import tomllib

import pytest

from scar_tools.install.edits.toml_file import add_table, add_top_level, delete_table

TABLE = {"command": 'C:\\é "x"', "args": ["mcp"]}
LAYOUTS = ["", "\n", "a = 1", "a = 1\n", "a = 1\r\n", "[servers.other]\n\n# about b\n[b]\n# end\n"]


@pytest.mark.parametrize("text", LAYOUTS)
def test_deleting_an_added_table_gives_back_the_same_text(text):
    added = add_table(text, "servers", "scar", TABLE)
    assert added.startswith(text) and tomllib.loads(added)["servers"]["scar"] == TABLE
    assert "\r" not in text or added.count("\n") == added.count("\r\n")
    assert delete_table(added, "servers", "scar") == text


@pytest.mark.parametrize("text", ["", "a = 1", "a = 1\n"])
def test_a_comment_below_the_table_stays(text):
    later = "\n# about later\n[later]\n"
    left = delete_table(add_table(text, "servers", "scar", TABLE) + later, "servers", "scar")
    assert left.endswith(later[1:]) and tomllib.loads(left) == tomllib.loads(text + later)


def test_a_rewritten_table_is_deleted_too():
    text = "a = 1 # mine\n[servers.scar]\ncommand='x'\n[servers.scar.env]\nA='b'\n"
    assert delete_table(text, "servers", "scar") == "a = 1 # mine\n"


def test_a_new_key_does_not_part_a_comment_from_its_table():
    text = add_top_level("format = 1\r\n\r\n# about\r\n[paths]\r\n", "key", "é", after="format")
    assert text == 'format = 1\r\nkey = "é"\r\n\r\n# about\r\n[paths]\r\n'
