"""Records that tell of one mistake in different words, drafts for them, and a stand-in model."""

import os
import shlex
import subprocess
import sys

from scar_tools.brain.attachments import Attachment, read_attachments, write_attachments
from scar_tools.brain.formats.editing import render
from scar_tools.brain.formats.record import record_body
from tests.support import Repo

UTC = {
    "booking": (
        "The extend-booking control vanished every evening",
        "Guests could not extend a stay after five in the afternoon on their last day.",
        "Today's date was sliced from a UTC timestamp, so the day rolled over early.",
        "Build the date from local components.",
    ),
    "report": (
        "The daily report was labelled with tomorrow's date",
        "Reports that ran in the evening carried the next day in their heading.",
        "The date came from a UTC timestamp instead of the local calendar.",
        "Format the local date.",
    ),
    "coupon": (
        "Coupons expired hours early in Denver",
        "Checkout rejected a valid coupon in the evening of its last day.",
        "The expiry check compared a UTC date with a local one.",
        "Compare local dates, and test west of UTC.",
    ),
}
WEBHOOK = {
    "invoices": (
        "Invoices were mailed twice",
        "Customers got duplicate invoices on Monday.",
        "The payment webhook was retried after a timeout, and the handler was not idempotent.",
        "Store the event id, and skip duplicates.",
    ),
    "parcels": (
        "Two parcels were sent for one order",
        "The warehouse got a duplicate shipment request.",
        "A slow handler made the shop retry its webhook after the timeout.",
        "Make the handler idempotent with the event id.",
    ),
}


def write_records(repo, stories, **fields):
    for name, (title, *parts) in stories.items():
        repo.record(name, record_body(*parts), title=title, **fields)
    return list(stories)


def draft(body="", **fields):
    """A draft that passes the gate once `booking` exists; a field of None leaves that key out."""
    defaults = {
        "title": "A date sliced from a UTC timestamp rolls over early west of Greenwich",
        "mechanism": "The timestamp is converted to UTC before the day is cut from it.",
        "action": "Build the day key from local date components.",
        "triggers": ["compare today with an end date", "last day has passed"],
        "records": ["booking"],
    }
    return render(defaults | fields, body)


def submit(repo, text, **options):
    return repo.json("distill", "--submit", "-", stdin=text, **options)


def reasons(verdict):
    return sorted({f["code"] for f in verdict["findings"] if f["severity"] == "error"})


def model(folder, source):
    """A command that runs `source` with its stdin as `brief`, and adds that to `folder`/asked."""
    script = folder / "model.py"
    script.write_text(
        "import sys\nbrief = sys.stdin.buffer.read().decode()\n"
        f"open({str(folder / 'asked')!r}, 'a', encoding='utf-8').write(brief + '\\f')\n{source}",
        encoding="utf-8",
    )
    words = [sys.executable, "-S", str(script)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def asked(folder):
    log = folder / "asked"
    return log.read_text("utf-8").split("\f")[:-1] if log.exists() else []


def attach(repo, scope):
    """A new repository that `repo`'s brain serves under `scope`."""
    client = Repo(repo.root.parent / f"client-{len(read_attachments())}")
    write_attachments([*read_attachments(), Attachment(str(client.root), str(repo.root), scope)])
    return client
