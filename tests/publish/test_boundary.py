"""Nothing private reaches the site."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.brain.access.public_view import view_of
from scar_tools.brain.formats.editing import edited
from tests.publish import sample
from tests.publish.sample import contents

# Words of the public lessons, so that a search weight computed from private text would move.
WORDS = st.sampled_from(["date", "clock", "retry", "index", "toISOString", "zebra", "日付", "<b>"])
PHRASES = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)


def test_no_private_word_or_path_is_in_any_file(site, source):
    private = (sample.CLIENT, sample.PRIVATE_ID, "quokka", "wombat", "platypus", "echidna")
    for name, data in contents(site).items():
        for word in (
            *private,
            "walrus",
            "pangolin",
            "incident-",
            "editor's copy",
            str(source.root),
        ):
            assert word.lower() not in f"{name} {data.decode()}".lower(), (name, word)


def test_changing_private_text_changes_no_byte(project):
    project.lesson("cites", f"See [[{sample.PRIVATE_ID}#Why]].", action="Do. <!-- a -->")
    project.scar("build", code=0)
    before, original = contents(project.root / "_site"), sample.files()

    @settings(max_examples=6)
    @given(st.lists(PHRASES, min_size=8, max_size=8))
    def same_site(texts):
        title, action, body, tag, happened, note, reason, term = texts
        fields = {"title": title, "action": action, "tags": ["dates", tag], "related": ["utc-day"]}
        private, rule = f"brain/lessons/{sample.PRIVATE_ID}.md", "brain/rules/force-push.md"
        changed = {path: text.replace("an echidna note", note) for path, text in original.items()}
        changed[private] = edited(original[private], fields, body)
        changed[rule] = edited(original[rule], {"override": reason, "source": reason})
        changed["brain/lessons/another.md"] = changed[private]
        changed["brain/records/incident-0.md"] = sample.record(0, happened)
        changed["brain/denylist.txt"] += f"Qwyx{len(term)}corp\n"
        sample.write(project.root, changed)
        body = f"See [[{sample.PRIVATE_ID}|{title}]].<!-- {note} -->"
        project.lesson("cites", body, action=f"Do. <!-- {reason} -->")
        project.scar("build", code=0)
        assert contents(project.root / "_site") == before

    same_site()


def test_the_private_view_has_private_lessons_and_still_no_record(project):
    project.lesson("cites", "See [the incident](../records/incident-1.md).", visibility="private")
    view = view_of(project.brain(), private=True)
    assert sample.PRIVATE_TITLE in [lesson.title for lesson in view.lessons if lesson.private]
    assert "incident-" not in repr(view) and "brain/" not in repr(view).replace("brain/deny", "")


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("site/about.md", "We work for Zorvane.", "leak.term"),
        ("brain/lessons/broken.md", "---\nvisibility: public\ntitle: a: b: [\n---\n", "lint."),
    ],
)
def test_a_brain_that_fails_the_gates_is_not_built(project, path, text, code):
    project.write(path, text)
    result = project.scar("build", "--json", code=1)
    assert code in result.out and path in result.err
    assert "zorvane" not in (result.out + result.err).lower()
    assert not (project.root / "_site").exists()


def test_a_leak_that_only_the_built_files_have_leaves_the_last_good_site(project):
    project.scar("build", code=0)
    before = contents(project.root / "_site")
    # No source has these words; a list's title joins them.
    project.write("brain/denylist.txt", "Tagged dates\n")
    project.scar("check", code=0)
    result = project.scar("build", code=1)
    assert "its files would leak" in result.err and "Tagged" not in result.err
    assert contents(project.root / "_site") == before
    assert not list(project.root.glob(".scar-build-*"))


@pytest.mark.parametrize(
    "split",
    [
        "Zor<!-- -->vane",
        "Zor%% a note %%vane",
        "Zor<br>vane",
        "Zor&#118;ane",
        "Zor[^1]vane\n\n[^1]: A note.",
        "Zor<kbd>vane</kbd>",
        "Zor[[split|vane]]",
        "A note[^1]\n\n[^1]: On Zorvane.",
    ],
)
def test_markup_does_not_hide_a_name_from_the_site_or_its_export(repo, split):
    repo.write("brain/denylist.txt", "Zorvane\n")
    repo.lesson("split", split)
    for command in (["build"], ["export", "--format", "markdown"]):
        assert "leak.term" in repo.scar(*command, "--out", "out", code=1).err
        assert not (repo.root / "out").exists()


def test_a_term_that_is_only_in_minified_code_or_the_word_index_is_no_leak(project, site):
    bundle = next(site.glob("assets/javascripts/bundle*.js")).read_text("utf-8")
    assert "Hr" in bundle and b'"idempotency"' in (site / "search/words-i.json").read_bytes()
    project.write("brain/denylist.txt", "Hr\nre:idempotency\\W+\\d\n")
    project.scar("build", code=0)


def test_a_client_named_like_the_sites_own_markup_is_checked_only_in_sources(repo):
    repo.write("brain/denylist.txt", "Shell\nMeta\nSlate\nAtom\nBox\nRing\nHero\nMaterial\nNav\n")
    repo.lesson("innocent")
    repo.scar("build", code=0)
    repo.lesson("innocent", "We did this for Shell.")
    assert "leak.term" in repo.scar("build", code=1).err


@pytest.mark.parametrize(
    ("link", "target"),
    [("site/notes.md", "brain/records/incident-1.md"), ("site/more", "brain"), ("site", "brain")],
)
def test_a_symbolic_link_is_never_followed(project, link, target):
    shutil.rmtree(project.root / link, ignore_errors=True)
    (project.root / link).symlink_to(project.root / target)
    assert project.scar("build").code in (1, 2)
    assert not (project.root / "_site").exists()
