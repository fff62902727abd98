"""A promotion's report shows the signature that is being approved, redacted like other text."""

import pytest
from markdown_it import MarkdownIt

from tests.checks.review.story import BAD, GOOD, SIGNATURE, branch, codes, earned, review
from tests.support import STORIES, Repo


def promoted(repo, **signature):
    branch(repo)
    earned(repo, "rules", visibility="private", signature=SIGNATURE | signature)
    return review(repo)["promotions"][0]["signature"]


def test_every_format_shows_pattern_paths_and_examples(repo):
    spanning = f"```\n::error::{BAD}"
    shown = promoted(repo, fires_on=[spanning])
    assert (shown["pattern"], shown["paths"]) == (SIGNATURE["pattern"], SIGNATURE["paths"])
    assert shown["examples"] == {"fires_on": [spanning.strip()], "passes_on": [GOOD.strip()]}
    text = repo.scar("review", "--base", "main").out
    assert all(part in text for part in (SIGNATURE["pattern"], "**/*.ts", GOOD))
    assert not any(line.strip().startswith("::") for line in text.split("\n"))
    page = MarkdownIt().parse(repo.scar("review", "--base", "main", "--format", "markdown").out)
    blocks = [token.content for token in page if token.type == "fence"]
    assert blocks == [SIGNATURE["pattern"] + "\n", "**/*.ts\n", spanning, GOOD]


@pytest.mark.parametrize(
    "pattern", ["Zorvane", r"\bZorvane\b", "[Zz]orvane", "Zor(?:bit|vane)", r"(?i)zor\W?vane"]
)
def test_no_part_shows_a_term_or_repeats_a_record(repo, pattern):
    examples = {"fires_on": ["Zorvane.pay()"], "passes_on": [STORIES[0][0]]}
    shown = promoted(repo, pattern=pattern, paths=["zorvane/**"], **examples)
    assert "vane" not in str(shown) and "booking" not in str(shown)


def test_paths_start_at_the_top_when_the_brain_covers_the_repository(tmp_path):
    top = Repo(tmp_path / "top")
    inner = Repo(top.root)
    inner.root = top.root / "kb"
    inner.with_brain().write("scar.toml", 'covers = "repository"\n')
    earned(inner, "rules")
    branch(top)
    top.write("src/new.ts", BAD)
    inner.write("brain/lessons/broken.md", "no frontmatter")
    report = review(top, "--root", "kb")
    assert codes(report, "error") == ["lint.no-frontmatter", "scan.rule"]
    assert {f["path"] for f in report["findings"]} == {"kb/brain/lessons/broken.md", "src/new.ts"}
    notes = top.scar("review", "--root", "kb", "--base", "main", "--format", "github").out
    assert "file=src/new.ts," in notes and "file=kb/brain/lessons/broken.md," in notes
