from scar_tools.brain.formats.details import split_details, with_details


def test_details_come_back_as_they_were_written():
    body = with_details("Text.", {"module": ["api/db, Billing"], "files": ["a", "b"], "none": []})
    body = with_details(body, {"tags": ["Caches", "git"]})
    text, details = split_details(body)
    assert text == "Text."
    assert dict(details) == {
        "module": ("api/db, Billing",),
        "files": ("a", "b"),
        "tags": ("Caches", "git"),
    }


def test_text_added_below_the_details_stays_in_the_body():
    body = with_details("", {"severity": ["high"]}) + "\n\nA later note."
    assert split_details(body) == (body, ())
