from hypothesis import given
from hypothesis import strategies as st

TEXT = """{blank}---
# Reviewed in the café
title: "A claim"
{key}:{gap}{quote}{value}{quote}{comment}
visibility: public
origin: {origin}
mechanism: It says confidence 0.9.
action: Act.
triggers:
  - one
  - two
records: [r]
Unknown: kept
---
confidence: {old}
"""
FORMS = [
    *(("high", "low"), ("HIGH", "LOW"), ("Medium", "Low"), ("0.9", "0.3"), ("0.301", "0.300")),
    *(("0,7", "0,3"), ("0.70", "0.30"), (".5", ".3"), ("70%", "30%"), ("95 %", "30 %")),
    *(("1", "0.3"), ("0.2", "0.2"), ("low", "low")),
]


@given(
    form=st.sampled_from(FORMS),
    style=st.fixed_dictionaries(
        {
            "blank": st.sampled_from(["", "\n"]),
            "key": st.sampled_from(["confidence", "Confidence"]),
            "gap": st.sampled_from([" ", "   ", "\n  "]),
            "quote": st.sampled_from(["", "'", '"']),
            "comment": st.sampled_from(["", "  # was 0.9"]),
            "origin": st.sampled_from(["manual", "distilled", "imported"]),
        }
    ),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_cap_changes_only_the_one_value(repo, form, style, newline, encoding):
    old, new = (
        TEXT.format(value=value, old=form[0], **style).replace("\n", newline).encode(encoding)
        for value in form
    )
    repo.record("r")
    path = repo.write("brain/lessons/a.md", old)
    assert repo.json("show", "a")["confidence"] == 0.3
    repo.scar("cap", code=int(old != new))
    assert path.read_bytes() == new
    repo.scar("cap", code=0)


def test_check_does_not_write(repo):
    before = repo.lesson("a", confidence="high").read_bytes()
    (finding,) = repo.json("check", code=1)["findings"]
    assert (finding["line"], finding["code"]) == (7, "cap.over-ceiling")
    assert (repo.root / "brain/lessons/a.md").read_bytes() == before


def test_a_ceiling_that_only_outcomes_lowered_warns_and_is_left_alone(repo):
    path = repo.lesson("a", confidence="medium")
    repo.outcome("a", "help", "a"), repo.outcome("a", "help", "b")
    repo.commit()
    repo.outcome("a", "harm", "c")
    repo.git("add", "-A")
    assert repo.codes("cap", "--staged", severity="warning", code=0) == ["cap.over-ceiling"]
    assert "confidence: medium" in path.read_text()
    assert repo.codes("check") == ["cap.over-ceiling"]


def test_an_old_excess_warns_until_the_commit_makes_it_worse(repo):
    records = [repo.record("r1"), repo.record("r2")]
    repo.lesson("a", confidence=0.7, records=records)
    repo.commit()
    repo.scar("cap", "--staged", code=0)
    for worse in ({"confidence": 0.8, "records": records}, {"confidence": 0.7}):
        repo.lesson("a", **worse)
        repo.git("add", "-A")
        assert repo.codes("check", "--staged") == ["cap.over-ceiling"]


def test_cap_keeps_work_that_is_not_staged(repo):
    repo.lesson("a", confidence="high")
    repo.git("add", "-A")
    path = repo.lesson("a", confidence="high", body="Not staged yet.")
    repo.scar("cap", "--staged", code=1)
    assert path.read_text().endswith("confidence: low\n---\nNot staged yet.\n")
    assert "differs from what is staged" in repo.scar("cap", "--staged", code=1).out
