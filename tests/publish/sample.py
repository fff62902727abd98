"""A small made-up brain with one of everything that the site can show."""

import json

from markupsafe import Markup

from scar_tools.brain.formats.editing import render
from scar_tools.publish.mkdocs.config import starter_files

CLIENT = "Zorvane"
PRIVATE_ID = "ledger-cutover"
PRIVATE_TITLE = "The quokka ledger cutover skipped a tenant"

UTC_BODY = """\
The fault is invisible on a machine that runs in UTC, which is most build servers. West of
Greenwich it appears each evening; east of it, each morning.

```ts
const day = (d: Date) => [d.getFullYear(), d.getMonth() + 1, d.getDate()].join("-"); // local
```

## Where it bites

| Zone | Wrong from | Wrong until |
|---|---|---|
| Los Angeles | 16:00 | midnight |
| Tokyo | midnight | 09:00 |

## How to test for it

Run the suite with `TZ` set to both, and [freeze the clock](frozen-clock.md) near midnight.

## See also

We met it in [The quokka ledger cutover skipped a tenant](../lessons/ledger-cutover.md) too.
"""

CARELESS_BODY = """\
<script>window.ran = true</script>
<img src=x onerror="window.ran = true">

[click](javascript:window.ran=true) and `List<String>` and {{ config.site_name }} {% raw %}

![a diagram](https://images.example.com/diagram.png)

--8<-- "brain/denylist.txt"

> [!WARNING]
> Press <kbd>Ctrl</kbd>[^1], or see [[utc-day#Where it bites|the zones]]. <!-- a pangolin note -->

- [x] Escape it

<details><summary>The log</summary>

A dead worker and a deadline. 数据库连接池

</details>

[^1]: On most keyboards.

```mermaid
graph TD; A-->B
```
"""
CARELESS_TITLE = 'Escape </title><script>window.ran = true</script> & "quotes" in titles'


def lesson(title, action, mechanism, triggers, body="", **more):
    fields = {"title": title, "visibility": "public", "mechanism": mechanism, "action": action}
    origin = {} if "records" in more else {"origin": "manual"}
    return render(fields | {"triggers": triggers} | origin | more, body)


def _cited(first, count):
    return [f"incident-{number}" for number in range(first, first + count)]


LESSONS = {
    "rules/utc-day": lesson(
        "Deriving today's date from a UTC timestamp rolls the day over early",
        "Build the day key from local date components, never from `toISOString()`.",
        "`toISOString` converts to UTC before the date is sliced off, so west of Greenwich "
        "the evening already counts as tomorrow.",
        ["compare today with an end date", "hide a control once the last day has passed"],
        UTC_BODY,
        records=_cited(0, 4),
        category="assumption-without-validation",
        tags=["dates", "javascript"],
        related=["frozen-clock", PRIVATE_ID],
        aliases=["iso-string-day"],
        created="2026-02-14",
        signature={
            "kind": "regex",
            "pattern": r"toISOString\(\)\.slice\(0, ?10\)",
            "paths": ["**/*.ts"],
            "fires_on": ["const day = new Date().toISOString().slice(0, 10)"],
            "passes_on": ["const stamp = new Date().toISOString()"],
        },
    ),
    "rules/force-push": lesson(
        "A bare force push erases a teammate's commits",
        "Push with `--force-with-lease`.",
        "The remote branch is replaced whether or not it moved since the last fetch.",
        ["push after a rebase", "rewrite a shared branch"],
        records=_cited(4, 1),
        category="overconfidence",
        tags=["git"],
        created="2026-05-02",
        override="too costly to wait for the walrus review",
        signature={
            "kind": "command",
            "pattern": r"git push .*--force( |$)",
            "fires_on": ["git push origin main --force"],
            "passes_on": ["git push --force-with-lease"],
        },
    ),
    "lessons/retry-charges-twice": lesson(
        "Retrying a payment request without an idempotency key charges twice",
        "Send one idempotency key for each order, and reuse it on every retry.",
        "A timeout says that the reply was lost, not that the request failed.",
        ["add retries to a payment call", "handle a gateway timeout"],
        records=_cited(5, 3),
        category="assumption-without-validation",
        tags=["http", "payments"],
        created="2026-03-09",
    ),
    "lessons/index-locks-table": lesson(
        "Adding an index in a migration blocks writes to the whole table",
        "Use `CREATE INDEX CONCURRENTLY`, outside the migration's transaction.",
        "A plain index build holds a share lock until it ends, and may deadlock a writer.",
        ["add an index to a large table", "write a schema migration"],
        records=_cited(8, 2),
        category="scope-blindness",
        tags=["postgres", "migrations"],
        tools=["psql"],
        created="2026-04-21",
    ),
    "lessons/frozen-clock": lesson(
        "Tests that read the real clock fail only at midnight",
        "Pass the clock in, and freeze it in tests.",
        "Two calls for the current time can fall on different days.",
        ["test code that uses the current time", "fix a flaky nightly test"],
        records=_cited(10, 2),
        category="pattern-mismatch",
        tags=["dates", "testing"],
        created="2026-06-11",
    ),
    "lessons/time-is-an-input": lesson(
        "Time is an input like any other",
        "Name the zone and the clock wherever a date is computed.",
        "The machine's settings silently stand in for the user's.",
        ["work with calendars", "schedule a recurring job"],
        kind="meta",
        members=["frozen-clock", "utc-day", PRIVATE_ID],
        category="wrong-framing",
        tags=["dates"],
        created="2026-07-01",
    ),
    "lessons/old-bundler-cache": lesson(
        "The old bundler kept stale chunks",
        "Clear its cache before a release.",
        "Chunks were keyed by name alone.",
        ["release the web bundle", "see stale chunks"],
        status="retired",
    ),
    "lessons/careless": lesson(
        CARELESS_TITLE,
        'Write "><script>window.ran = true</script> as text in *.ts and __init__ files.',
        "A browser takes <b>markup</b> at its word.",
        ["render <i>untrusted</i> markup", "escape a heading"],
        CARELESS_BODY,
        tags=["<script>window.ran=true</script>", "c++"],
    ),
    f"lessons/{PRIVATE_ID}": lesson(
        PRIVATE_TITLE,
        f"Count {CLIENT} tenants before and after.",
        "The wombat export pages by offset.",
        ["move the quokka ledger", "count tenants"],
        visibility="private",
        tags=["quokka"],
    ),
}

VOTES = {
    "utc-day": ["confirm"] * 3 + ["help"] * 7 + ["noise"] * 2 + ["dismiss"],
    "retry-charges-twice": ["confirm", "help", "help"],
    "frozen-clock": ["noise"],
}


def record(number, happened=""):
    words = " ".join(f"platypus{number}x{at}" for at in range(12))
    body = f"## What happened\n{words} {happened}\n## Cause\nWhy {words}\n## Fix\nHow {words}"
    return render({"title": f"{CLIENT} incident {number}", "date": "2026-01-05"}, body)


def files():
    """Every file of the sample project, by path."""
    starter = starter_files("Platform team", "site", "_site")
    made = {
        "scar.toml": "format = 1\n",
        "mkdocs.yml": starter["config"],
        "site/index.md": starter["index.md"],
        "brain/denylist.txt": f"{CLIENT}\n",
    }
    made |= {f"brain/{path}.md": text for path, text in LESSONS.items()}
    made |= {f"brain/records/incident-{number}.md": record(number) for number in range(17)}
    for name, outcomes in VOTES.items():
        for day, outcome in enumerate(outcomes, 1):
            event = {"outcome": outcome, "at": f"2026-08-{day:02}T09:00:00.000000Z"}
            event |= {"author": f"{day:016x}", "via": "cli", "note": "an echidna note"}
            made[f"brain/outcomes/{name}/202608{day:02}T090000Z-{day:08x}.json"] = json.dumps(event)
    return made


def write(root, made):
    for path, text in made.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    return root


def contents(folder):
    """Every file under a folder, by path."""
    found = filter(lambda path: path.is_file(), sorted(folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def text_of(path):
    """The words of a built page's content."""
    return Markup(path.read_text("utf-8").partition("<article")[2]).striptags()


def host(theme="{name: material, font: false}", nav="[Home: index.md, Install: install.md]"):
    """The files of another MkDocs site, which mounts the lessons."""
    settings = "site_name: Widgets\nsite_url: https://example.com/host/\nsite_dir: public\n"
    plugins = "plugins: [search, scar: {mount: learned}]\n"
    return {
        "host.yml": f"{settings}theme: {theme}\nnav: {nav}\n{plugins}",
        "docs/index.md": "# Widgets\n\nWrite to help@widgets.dev\n",
        "docs/install.md": "# Install\n\nUnpack the sprocket.\n",
    }
