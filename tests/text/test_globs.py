import pytest

from scar_tools.text.globs import matches


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("**/*.ts", ["a.ts", "src/deep/a.ts", ".hidden/a.ts"], ["a.tsx", "ts"]),
        ("*.py", ["a.py", "x/y/a.py"], ["a.pyc"]),
        ("src/*.py", ["src/a.py", "./src/a.py"], ["src/x/a.py", "lib/src/a.py"]),
        ("src", ["src/a.py", "lib/src/a.py"], ["srcs/a.py", "mysrc/a.py"]),
        ("src/", ["src/x/a.py"], ["source/a.py"]),
        ("/src", ["src/a.py"], ["lib/src/a.py"]),
        ("./src/**", ["src/a", "src/x/y"], ["src", "lib/src/a"]),
        ("a/**/b/*.c", ["a/b/x.c", "a/1/2/b/x.c"], ["a/bb/x.c"]),
        ("*.{ts,{m,c}js}", ["a.ts", "x/a.mjs", "a.cjs"], ["a.js"]),
        ("{{name}}/x", ["{{name}}/x"], ["name/x"]),
        ("app/[id]/*.tsx", ["app/[id]/page.tsx"], ["app/id/page.tsx"]),
        ("test_?.[ch]", ["test_a.c"], ["test_ab.c"]),
        ("src\\api\\*.cs", ["src/api/A.cs"], ["src/A.cs"]),
        ("", [], ["a"]),
    ],
)
def test_a_glob_matches_whole_segments(glob, inside, outside):
    assert [path for path in inside + outside if matches(path, [glob])] == inside


def test_an_exclamation_mark_takes_paths_out():
    assert matches("src/a.py", ["*.py", "!tests"])
    assert not matches("tests/a.py", ["*.py", "!tests"])
    assert matches("a.md", ["!tests"])
    assert not matches("a.md", [])


def test_explosive_globs_finish():
    assert not matches("a/" * 60 + "c", ["**/a/" * 30 + "b"])
    assert not matches("c", ["{a,b}" * 40])


SUSPECT = ["*.{py}", "src/*.{py,js", "src/**.py", "../src", "/home/me/app/*.py", r".*\.py$"]
SUSPECT += ["*.py,*.js", "*.py *.js", "*.(py|js)", "@(src)/*.py", "v{1..3}/*", "[^_]*.py", "[a-z"]
SOUND = ["*.{py,pyi}", "**.py", "src/**", "/src/*.py", "app/[id]/(shop)/*.tsx", ".*", "!a b/*.md"]
SOUND += ["{{project}}/setup.py", "src\\**\\*.cs", "{a,{b,c}}/**/*", "[!_]*.py", "routes/$id.tsx"]


def test_lint_warns_of_a_glob_that_cannot_mean_what_it_says(repo):
    for number, glob in enumerate([*SUSPECT, *SOUND]):
        where = {"signature": {"pattern": "purge_all", "paths": [glob]}}
        repo.lesson(f"g{number}", **where if number % 2 else {"paths": [glob]})
    findings = repo.json("lint")["findings"]
    warned = {f["path"] for f in findings if f["code"] == "lint.suspect-glob"}
    assert warned == {f"brain/lessons/g{number}.md" for number in range(len(SUSPECT))}
