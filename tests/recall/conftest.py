import pytest

from tests.recall.lessons import LESSONS


@pytest.fixture
def five(repo):
    """A brain of five short lessons on different subjects."""
    for name, fields in LESSONS.items():
        repo.lesson(name, **fields)
    return repo
