"""Where a brain keeps what is not committed, and how large a stored file may be."""

STATE = ".scar"
LOCAL = f"{STATE}/local"  # in a path, it stands for the home of the private state

MAX_FILE_BYTES = 1024 * 1024
MAX_SALVAGED_BYTES = 64 * MAX_FILE_BYTES  # an oversized record is still read for private terms
DRAFTS = f"{LOCAL}/lessons"  # the private lessons of a public repository
LOCAL_RECORDS = f"{LOCAL}/records"  # its records, until a person publishes them
ORIGINALS = f"{LOCAL}/published"  # each of those as it was before that
LOCAL_INBOX = f"{LOCAL}/inbox"
_IN_LOCAL = f"{LOCAL}/"


def is_local(path: str) -> bool:
    return path.startswith(_IN_LOCAL)
