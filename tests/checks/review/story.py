"""One mistake, and the lesson that is learned from it, for the tests of rules."""

ID = "utc-day"
BAD = "const day = now.toISOString().slice(0, 10)\n"
GOOD = "const day = localDay(now)\n"
ACTION = "Build the day key from local date components."
SIGNATURE = {
    "kind": "regex",
    "pattern": r"toISOString\(\)\.slice\(0, ?10\)",
    "paths": ["**/*.ts"],
    "fires_on": [BAD.strip()],
    "passes_on": [GOOD.strip()],
}


def lesson(repo, folder="lessons", **fields):
    return repo.lesson(ID, folder=folder, **{"action": ACTION, "signature": SIGNATURE} | fields)


def earned(repo, folder="lessons", records=3, confirmers="ab", **fields):
    cited = [repo.record(f"incident-{n}") for n in range(records)]
    for author in confirmers:
        repo.outcome(ID, "confirm", author)
    return lesson(repo, folder, records=cited, **fields)


def move_by_hand(repo):
    (repo.root / "brain/rules").mkdir(exist_ok=True)
    (repo.root / f"brain/lessons/{ID}.md").rename(repo.root / f"brain/rules/{ID}.md")


def branch(repo):
    """Commit what there is to main, and go on in a branch."""
    repo.commit("Base")
    repo.git("switch", "-qc", "change")


def review(repo, *flags, **options):
    repo.commit()
    return repo.json("review", "--base", "main", *flags, **options)


def codes(report, severity):
    return sorted(f["code"] for f in report["findings"] if f["severity"] == severity)
