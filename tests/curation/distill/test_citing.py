"""Further evidence for a lesson, and whether that makes it eligible."""


def test_two_branches_citations_merge_and_follow_a_rename(repo):
    repo.lesson("late", visibility="private")
    repo.commit()
    start = repo.git("rev-parse", "HEAD").out.strip()
    for name in ("first", "second"):
        repo.git("checkout", "-qb", name, start)
        repo.scar("distill", "--cite", "late", repo.record(name), code=0)
        repo.commit()
    repo.git("merge", "first", "-m", "Merge")
    repo.scar("edit", "late", "--rename", "later", code=0)
    assert repo.json("show", "later")["recurrence"] == 2
    assert repo.json("distill")["briefs"] == []
    assert repo.brain().settings.general.format == 2


def test_a_record_supports_no_lesson_of_another_scope(repo):
    repo.lesson("late", visibility="private", scope="bank")
    repo.record("first", scope="shop", supports=["late", "gone"])
    assert repo.json("show", "late")["recurrence"] == 0
    assert {"lint.old-format", "lint.unknown-related"} <= {*repo.codes("lint", severity="warning")}


def test_no_command_calls_a_reworded_lesson_eligible(repo):
    repo.lesson("late", visibility="private", records=[repo.record(n) for n in ("a", "b", "c")])
    for author in "abc":
        repo.outcome("late", "confirm", author)
    repo.commit()
    assert "late" in repo.scar("status", "--eligible").out
    repo.scar("edit", "late", "--action", "Never take that route.", code=0)
    assert "late" not in repo.scar("status", "--eligible").out
    assert "eligible" not in repo.scar("digest").out.lower()
    for command in (("learn", "late", "help"), ("distill", "--cite", "late", repo.record("d"))):
        assert not repo.json(*command, code=0)["eligible"]
    assert not repo.json("show", "late")["eligible"]
    repo.scar("promote", "late", code=1)
