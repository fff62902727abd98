"""What is one client's stays that client's: private terms, imports and new lessons."""

import pytest

from tests.support import Repo

NOTES = "# Lessons learned\n\n## Payout retries pay twice\n\nAlways key each payout write.\n"


@pytest.fixture
def clients(repo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    repo.write("brain/denylist.txt", "Telmora\n[orchard]\nQuillfeather\n[harbour]\nZorvane\n")
    shop, ledger = Repo(folder / "shop"), Repo(folder / "ledger")
    repo.scar("attach", shop.root, "--scope", "orchard", code=0)
    repo.scar("attach", ledger.root, "--scope", "harbour", code=0)
    return shop, ledger


def scopes(repo):
    return [facts.scope for facts in repo.brain().lessons.values()]


def test_private_terms_only_forbid_more(repo, clients):
    shop, _ = clients
    repo.record("theirs", scope="harbour", private_terms=["Brindle"])
    repo.record("ours", scope="orchard", private_terms=["Zorvane", "Telmora", "Brindle", "Osprey"])
    repo.lesson("port", "As at Zorvane.", visibility="private", scope="orchard")
    shop.write("a.py", "# Zorvane\n# Telmora\n# Brindle\n# Osprey\n# Quillfeather\n")
    shop.git("add", "a.py")
    findings = shop.json("check", "--staged")["findings"]
    assert [f["line"] for f in findings if f["code"] == "leak.term"] == [1, 2, 3]
    shop.scar("show", "port", code=1)


def test_each_imported_file_takes_the_scope_of_its_repository(repo, clients):
    for client in clients:
        client.write("LESSONS.md", NOTES)
    repo.scar("import", clients[0].root.parent, code=0)
    assert sorted(scopes(repo)) == ["harbour", "orchard"]
    assert not repo.json("import", clients[0].root.parent)["created"]


def test_an_earlier_import_is_given_its_scope_and_keeps_it(repo, clients, tmp_path_factory):
    notes = tmp_path_factory.mktemp("notes") / "LESSONS.md"
    notes.write_text(NOTES)
    repo.scar("import", notes, code=0)
    assert repo.json("import", notes, "--scope", "Harbour")["updated"]
    notes.write_text(NOTES + "Check the ledger too.\n")
    assert repo.json("import", notes)["updated"]
    assert scopes(repo) == ["harbour"]
