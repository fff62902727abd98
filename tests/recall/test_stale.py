import json

import pytest

BODY = "See `src/gone.py:12`, src/moved.py, src/kept.py and docs/example.py, or call `os.path`."


@pytest.fixture
def named(repo):
    for name in ("gone", "moved", "kept"):
        repo.write(f"src/{name}.py", f"print('{name}')\n" * 20)
    repo.lesson("retry-storm", BODY)
    repo.commit()
    return repo


def stale(repo):
    found = repo.json("recall", "retry storm")["results"][0]["stale"]
    assert found == repo.json("show", "retry-storm")["stale"]
    return found


def test_only_a_file_whose_deletion_is_committed_is_stale(named):
    assert stale(named) == []
    named.git("rm", "-q", "src/gone.py")
    assert stale(named) == []
    named.commit()
    assert stale(named) == ["src/gone.py"]
    assert "no longer has src/gone.py" in named.scar("recall", "retry storm").out
    named.git("revert", "--no-edit", "HEAD")
    assert stale(named) == []


def test_renames_are_followed_to_their_end(named):
    for old, new in (("src/moved.py", "src/a.py"), ("src/a.py", "src/ü b.py")):
        named.git("mv", old, new), named.commit()
    assert stale(named) == []
    (proposal,) = named.json("upkeep", "--only", "stale")["proposals"]
    assert "`src/moved.py` is now `src/ü b.py`" in proposal["reason"]
    named.git("rm", "-q", "src/ü b.py"), named.commit()
    assert "`src/moved.py` is gone" in named.scar("upkeep").out
    assert stale(named) == ["src/moved.py"]


def test_a_hook_says_what_the_sessions_start_found(named):
    def hook(event, **fields):
        payload = {"hook_event_name": event, **fields}
        return named.scar("hook", "claude", stdin=json.dumps(payload)).out

    named.git("rm", "-q", "src/gone.py"), named.commit()
    said = hook("UserPromptSubmit", prompt="fix the retry storm again")
    assert "retry-storm" in said and "Stale" not in said
    hook("SessionStart")
    assert "src/gone.py" in hook("UserPromptSubmit", prompt="fix the retry storm again")
