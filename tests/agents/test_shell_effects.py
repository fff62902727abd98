import pytest

from scar_tools.agents.hooks.events import locate
from scar_tools.agents.hooks.shell_effects import effects_of


def touched(command):
    found = set()
    for each in effects_of(command, "/srv/shop"):
        kinds = {
            "reads": [path for path in each.reads() if path[0] != "-"],
            "searches": [root for search in each.searches() for root in search.roots],
            "writes": [write.path for write in each.writes()],
        }
        found |= {f"{kind} {locate(each.cwd, path)}" for kind in kinds for path in kinds[kind]}
    return found


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd src && cat a.py", {"reads /srv/shop/src/a.py"}),
        ("cd src; cd -; wc < a.py", {"reads /srv/shop/a.py"}),
        ("(cd src && make); (echo x > a.py)", {"writes /srv/shop/a.py"}),
        ("cd src; (cd lib; (echo x > a.py))", {"writes /srv/shop/src/lib/a.py"}),
        ("here=$(cd src; pwd); echo x >> a.py", {"writes /srv/shop/a.py"}),
        ("D=lib; echo x > $D/a.py; D=other", {"writes /srv/shop/lib/a.py"}),
        ("cd src && sudo sh -c 'git grep total'", {"searches /srv/shop/src"}),
        ("ls a; rm b; git add c; grep total", set()),
    ],
)  # fmt: skip
def test_paths_follow_cd_subshells_and_variables(command, expected):
    assert touched(command) == expected


def test_written_text_stays_as_it_was_typed():
    (effects,) = effects_of("cat > run.sh <<'END'\n(cd $HOME && make)\nEND", "/srv/shop")
    assert list(effects.writes()) == [("run.sh", "(cd $HOME && make)\n", False)]
