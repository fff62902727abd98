"""Lessons and helpers that recall's tests share."""

ROLLOVER = "hide the control once the last day has passed"
LESSONS = {
    "utc-rollover": {
        "title": "Deriving today's date from a UTC timestamp rolls the day over early",
        "mechanism": "toISOString converts to UTC before the date is sliced off.",
        "action": "Build the day key from local date components.",
        "triggers": ["compare today with an end date", "last day has passed"],
        "tags": ["dates", "Time_Zones"],
        "category": "assumption-without-validation",
        "paths": ["src/booking/**"],
    },
    "webhook-retries": {
        "title": "A retried webhook charges the customer twice",
        "mechanism": "The provider sends the event again when the handler is slow to answer.",
        "action": "Store an idempotency key before doing any work.",
        "triggers": ["handle a payment webhook", "duplicate invoice"],
        "tags": ["payments"],
        "tools": ["stripe"],
        "paths": ["src/billing/*.ts"],
    },
    "index-lock": {
        "title": "Creating an index locks a busy Postgres table",
        "mechanism": "A plain CREATE INDEX blocks writes until it has finished.",
        "action": "Create it concurrently, outside the migration's transaction.",
        "triggers": ["add a database index", "schema migration"],
        "category": "scope-blindness",
    },
    "csv-accents": {
        "title": "Spreadsheets garble accents in an exported CSV",
        "mechanism": "Excel guesses a legacy encoding unless the file starts with a BOM.",
        "action": "Write the export as UTF-8 with a byte-order mark.",
        "triggers": ["export a CSV report", "mojibake"],
    },
    "stale-assets": {
        "title": "The CDN serves stale scripts after a deploy",
        "mechanism": "The proxy ignores query strings when it builds its cache key.",
        "action": "Put a content hash in each asset's file name.",
        "triggers": ["cache busting", "ship a frontend bundle"],
    },
}


def ids(repo, *argv, **options):
    return [result["id"] for result in repo.json("recall", *argv, **options)["results"]]
