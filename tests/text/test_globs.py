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
