"""A small repository with one file of each format."""

ERRORS = """# Errors

<!-- ## [ERR-YYYYMMDD-XXX] name -->

## [ERR-20260301-001] migrate_timeout

**Logged**: 2026-03-01T10:00:00Z
**Priority**: high
**Status**: fixed
**Area**: backend

### Summary
The migration timed out on the orders table.

### Error
```
ERROR: canceling statement due to lock timeout
```

### Suggested Fix
Create the index concurrently, outside the transaction.

### Metadata
- Recurrence-Count: 27
- Tags: postgres, locks
---

## [ERR-20260301-001] stale_token

**Logged**: 2026-03-01T11:00:00Z

### Summary
The deploy used an expired token.
"""

SCAR = """# Scar: port-already-taken

**Date:** 2026-02-03
**Trigger:** User correction
**Confidence:** 0.9

## What Happened
Started the database on a port that was in use.

## Why It Happened
Assumed that the default port was free.

## Cognitive Category
Assumption without validation

## Behavioral Change
List the listening ports before starting a container.

## Trigger Conditions
- task_type: [deployment]
- tools: [docker]
- keywords: [container port, compose up]

## Related Scars
- 2026-02-04-env-not-loaded.md (same habit)
"""

CLUSTERS = """# Clusters

## Meta-Scar: Unchecked preconditions
**Confidence:** 0.8
**Members:** port-already-taken, long-gone
**Pattern:** Steps start before their
             preconditions are checked.
**Universal Behavioral Change:** List and verify preconditions first.
"""

STRENGTHS = """## Strength: Careful reviews
**Evidence:** 9 of 10 reviews were taken as written
**Confidence:** 0.85
**Implication:** Review without asking first
"""

LANDMINE = r"""---
id: 3
type: landmine
title: Sleeping in tests: the clock is shared
severity: high
confidence: 0.9
created: 2026-05-06
anchors:
  - path: tests/   # all of them
  - pattern: "clock\.tick\("
violation: "\btime\.sleep\("
status: active
---

A sleep holds the shared clock, so other tests time out.

Never sleep in a test; advance the clock instead.
"""

MULCH = """\
{"type":"convention","content":"Log in UTC. Convert when showing.","classification":"tactical","recorded_at":"2026-01-05T01:02:03.456Z","id":"mx-aaaaaa","outcomes":[{"status":"success"}]}

{"id":"mx-aaaaaa","type":"failure","description":"The queue stalled on an empty message.","resolution":"Acknowledge before parsing.","classification":"tactical","recorded_at":"2026-01-06T01:02:03.456Z","files":["src/queue.ts","/home/user/x.ts"]}
{"type":"failure","description":"Agent: one\\nCapability: lead\\nFailure reason: Process terminated","resolution":"","classification":"tactical","recorded_at":"2026-01-07T01:02:03.456Z","id":"mx-bbbbbb"}
{"type": broken
"""  # noqa: E501

POSTMORTEM = """# Postmortem: Checkout was down

## Summary

On Tuesday 22nd June 2021 the café's checkout answered 503 for an hour.

## Timeline

| Time | Event |
|---|---|
| 2020-??-?? | The certificate was issued |

## Contributing Factors

- Nothing watched the certificate's expiry

## Lessons Learned

- Alert on certificates thirty days before they expire

## Action Items

- Renew automatically

# Stats

- Time to recovery: 61 minutes
"""

LESSONS = """# Lessons

- Run the formatter before the linter, or the linter reports its layout.
- Quote every variable in shell scripts, since paths hold spaces.
"""

SOLUTION = """---
title: Retries charged the card twice
problem_type: integration_issue
symptoms: [two charges for one order, timeout from the gateway]
---
## Solution

Send an idempotency key with every charge, and reuse it on each retry.
"""

REPOSITORY = {
    ".learnings/ERRORS.md": ERRORS,
    "scars/2026-02-03-port-already-taken.md": SCAR,
    "scars/meta/clusters.md": CLUSTERS,
    "scars/meta/strengths.md": STRENGTHS,
    ".scars/0003-no-sleep.landmine.md": LANDMINE,
    ".mulch/expertise/agents.jsonl": MULCH,
    "ops/PM-7 - Checkout postmortem": POSTMORTEM,
    "tasks/lessons.md": LESSONS,
    "docs/solutions/payments/double-charge.md": SOLUTION,
}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


FIXED = """---
title: The local date was a day ahead every evening
problem_type: logic_error
symptoms: [the control to extend a booking is hidden from five in the afternoon onwards]
---
## Root cause

The date was cut from a timestamp in UTC, which is already in the next day when it is still early
evening in every office to the west of it.

## Solution

Changed to local time.
"""


def fixed_bug(repo, files, message="Fix the local date"):
    """Commit a bug, then its fix with these files, and return the fix's id."""
    repo.write("src/day.py", "import time\n\ntoday = utcnow().date()\n")
    repo.write("src/other.py", "day = utcnow().date()\n")
    repo.commit("Begin")
    write(repo.root, {"src/day.py": "import time\n\ntoday = now().date()\n", **files})
    repo.commit(message)
    return repo.git("rev-parse", "HEAD").out.strip()
