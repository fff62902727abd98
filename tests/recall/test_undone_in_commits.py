"""The commit hook and the review speak of a whole undone fix, and the review reads the message."""

import json

import pytest

SUBJECT = "Fix the trusted origin check for hosts with a port (#41)"
START = "def serve(request):\n    origin = read_origin(request.headers)\n"
GUARD = "    if origin.hostname not in TRUSTED:\n        raise Forbidden(origin.hostname)\n"
REST = "    page = render_template(request.path)\n    log_access(request, page.status)\n"
END = "    return respond_with(page, request.encoding)\n"
FAULTY, FIXED = START + REST + END, START + GUARD + REST + END
PROXY = "def forward(request):\n    target = pick_upstream(request)\n{}    return relay(target)\n"
LIMIT = "    if target.hops > MOST_HOPS:\n        raise Loop(target.name, target.hops)\n"
FEATURE = "".join(f"register_route(app, '/legacy/{n}', handler_{n})\n" for n in range(9))


def commit(repo, files, message):
    for path, text in files.items():
        repo.write(path, text)
    return repo.commit(message)


def record_fix(repo, before, after, subject=SUBJECT):
    commit(repo, before, "Start")
    fix = commit(repo, after, subject)
    repo.scar("record", "--commit", "HEAD", "--cause", "The port was compared too.", code=0)
    repo.commit("Record")
    repo.git("switch", "-qc", "work")
    return fix


def in_review(repo):
    return [each["undoes"] for each in repo.json("review", "--base", "main")["reminders"]]


def told(repo, files, message="Simplify"):
    """Whether the commit hook and the review speak."""
    for path, text in files.items():
        repo.write(path, text)
    repo.git("add", "-A")
    hook = repo.scar("check", "--hook", "--staged", code=0).out
    repo.commit(message)
    return "reminder: this" in hook, any(in_review(repo))


@pytest.mark.parametrize(
    ("message", "speaks"),
    [
        ("Simplify the host check", True),
        ("Simplify the trusted origin check", True),
        ("Remove unused condition", True),
        ("Remove the origin check", True),
        ("fix(origin): close the access log\n\nIt leaked a handle. See #410.", True),
        ("Revert the port handling", False),
        ("Let proxies in\n\nThis reverts commit {fix}.", False),
        ("Let proxies in\n\n{fix:.8} locked them out.", False),
        ("Let proxies in\n\nFollows #41.", False),
        ("fix: trusted proxies have no origin", False),
        ("Speed up\n\n- Cache pages\n- The gateway now tests for a trusted origin", False),
    ],
)
def test_the_review_is_silent_only_if_the_message_knows_of_the_fix(repo, message, speaks):
    fix = record_fix(repo, {"web.py": FAULTY}, {"web.py": FIXED})
    assert told(repo, {"web.py": FAULTY}, message.format(fix=fix)) == (True, speaks)


@pytest.mark.parametrize(
    "trivial",
    [
        {"web.py": "from settings.security.allowed_origins import TRUSTED, Forbidden\n" + FIXED},
        {"web.py": FIXED.replace("page", "rendered_document")},
        {"web.py": FIXED.replace("request", "incoming")},
        {"web.py": "# A browser sends the port only if it is not the scheme's own.\n" + FIXED},
        {"CHANGELOG.md": "- A host with a port is no longer trusted by mistake.\n" * 3},
        {"tests/test_web.py": "def test_port():\n" + "    assert refused('evil:80')\n" * 5},
        {"issues.jsonl": json.dumps({"closed": "a host with a port " * 30}) + "\n"},
    ],
    ids=["import", "rename", "rename all over", "comment", "changelog", "tests", "data"],
)
def test_the_trivial_part_of_a_fix_may_stay(repo, trivial):
    fixed = {"web.py": FIXED} | trivial
    record_fix(repo, {"web.py": FAULTY}, fixed)
    assert told(repo, {"web.py": fixed["web.py"].replace(GUARD, "")}) == (True, True)


def test_one_file_of_a_fix_is_told_only_to_an_agent(repo):
    before = {"web.py": FAULTY, "proxy.py": PROXY.format("")}
    fix = record_fix(repo, before, {"web.py": FIXED, "proxy.py": PROXY.format(LIMIT)})
    edit = {"file_path": "web.py", "old_string": GUARD, "new_string": ""}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": edit}
    payload = json.dumps({"session_id": "s", "cwd": str(repo.root), **event})
    assert fix[:10] in repo.scar("hook", "claude", stdin=payload, code=0).out
    assert told(repo, {"web.py": FAULTY}) == (False, False)
    assert told(repo, before) == (False, True)  # the branch now undoes it all


def test_a_condition_that_moves_is_not_undone(repo):
    line = "    if origin.is_local{}:\n        skip_login(request)\n"
    faulty, fixed = (START + line.format(x) + END for x in ("", " and not request.forwarded"))
    record_fix(repo, {"web.py": faulty}, {"web.py": fixed})
    early = "    if origin and not request.forwarded:\n        return deny(origin)\n"
    assert told(repo, {"web.py": START + early + line.format("") + END}) == (False, False)


@pytest.mark.parametrize(("message", "speaks"), [("Drop the old routes", False), ("Sync", True)])
def test_a_fix_may_go_with_a_feature_that_is_said_to_be_removed(repo, message, speaks):
    record_fix(repo, {"web.py": FAULTY, "routes.py": FEATURE}, {"web.py": FIXED})
    assert told(repo, {"web.py": FAULTY, "routes.py": ""}, message) == (True, speaks)


@pytest.mark.parametrize(
    ("author", "message", "speaks"),
    [
        ("Ann", "Bump urllib3 to 2.0", False),
        ("Ann", "Refresh the pins", True),
        ("dependabot[bot]", "Bump urllib3 to 2.0", True),
    ],
)
def test_a_person_may_land_a_reverted_change_again(repo, author, message, speaks):
    old, new = ({"pins.cfg": f"requests==2.31\nurllib3=={v}\n"} for v in ("1.26", "2.0"))
    record_fix(repo, new, old, 'Revert "Bump urllib3 to 2.0"')
    commit(repo, new, message)
    repo.git("commit", "-q", "--no-verify", "--amend", "--no-edit", f"--author={author} <a@b.c>")
    assert any(in_review(repo)) == speaks


def test_a_fix_of_generated_files_alone_is_not_guarded(repo):
    old, new = ({"uv.lock": f'name = "urllib3"\nversion = "{v}"\n'} for v in ("1.26", "2.0"))
    record_fix(repo, old, new)
    assert told(repo, old) == (False, False)


def test_another_commit_of_the_branch_does_not_account_for_it(repo):
    fix = record_fix(repo, {"web.py": FAULTY}, {"web.py": FIXED})
    commit(repo, {"web.py": FAULTY}, "Simplify")
    commit(repo, {"web.py": FAULTY.replace("log_access", "log")}, "Revert the new access log")
    assert in_review(repo) == [fix]
