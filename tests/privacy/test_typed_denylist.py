"""The denylist as people type it: several names on a line, case forms, exact case, `scar deny`."""

import pytest

from scar_tools.privacy.denylist import parse_denylist
from scar_tools.privacy.scanner import TERMS, Scanner
from tests.support import Repo

EXACT = "Target  # scar: exact-case"


def finds(denylist, text):
    terms, problems = parse_denylist(denylist, "list")
    assert not problems
    return bool(Scanner(terms).scan(text, TERMS))


@pytest.mark.parametrize(
    "line",
    [
        "Vexlor, Thrupp, Ersio", "Thrupp;Vexlor", "7\tVexlor\tclient\t2024", "1. Vexlor",
        "b) Vexlor", "- [x] Vexlor", "Vexlor (old client)", "Thrupp (formerly Vexlor Ltd)",
        "Client: Vexlor",
        "| Vexlor | client |", '["Thrupp", "Vexlor"]', "[Thrupp, Vexlor]", '"Thrupp, Vexlor"',
        "Thrupp, Ersio and Vexlor", "Thrupp/Vexlor", "Vexlor — since 2021", "ООО «Vexlor»",
        "Vexlor# old client", "Vexlor, Inc.", "Thrupp、Vexlor", "vexlor - old client",
    ],
)  # fmt: skip
def test_a_line_protects_its_names_and_itself_but_not_its_remarks(line):
    assert finds(line, "Then vexlor called.")
    assert line.startswith("[") or finds(line, line)
    assert not finds(line, "An old client, since 2021, and 7 more in 2024. Inc. Ltd. x")


@pytest.mark.parametrize(
    ("line", "text"),
    [("3 Rivers", "rivers"), ("J. Smith", "Smith"), ("Block, Inc.", "block"), ("Unit #4", "unit")],
)
def test_one_name_is_not_split_into_ordinary_words(line, text):
    assert finds(line, line)
    assert not finds(line, text)


def test_a_records_private_term_is_read_as_a_line_is(repo):
    repo.record("paid", private_terms=["Vexlor (old client)"])
    repo.lesson("retries", "Vexlor paid twice.")
    assert repo.codes("leak") == ["leak.term"]


def test_a_name_in_a_remark_is_not_allowed_in_that_scope(repo, tmp_path):
    repo.write("brain/denylist.txt", "[orchard]\nErsio (bought by Zorvane)\n[harbour]\nZorvane\n")
    shop = Repo(tmp_path / "shop")
    repo.scar("attach", shop.root, "--scope", "orchard", code=0)
    shop.write("a.txt", "Ersio\nZorvane\n")
    shop.git("add", "a.txt")
    assert [f["line"] for f in shop.json("leak", "--staged")["findings"]] == [2]


FORMS = """
Ромашка: в Ромашке | Петровский: у петровского | Красный Октябрь: для Красного Октября
Луч: сервер Луча | Харків: у Харкові | Παπαδάκης: του Παπαδάκη | Nowak: serwer Nowaka
Nowak: dałem nowakowi klucz | Brodka: w Brodce | Jan Kowalski: od Jana Kowalskiego
Hájek: u Hájka | Kivia: Kivian palvelin | Kotka: Kotkan satama | Virtanen: Virtasen kone
Lahti: Lahden tehdas | Telvo: Telvóval | Novak: a Novakkal | Şafak: Şafağın sunucusu
Jonaitis: Jonaičio serveris | Bērziņš: pie Bērziņa | Deutsche Bahn: bei der Deutschen Bahn
"""
ENGLISH = """
Apple: Apply | Roma: Roman | Vexlor: Ask Vexlora about the queue | Martin: Martina
Prisma: const Prismo = load() | Conti: x = conta + 1 | Redis: ReDoS | Blue Kestrel: Kestrela
"""


def pairs(table):
    return [
        pair.strip().split(": ") for line in table.strip().split("\n") for pair in line.split("|")
    ]


@pytest.mark.parametrize(("term", "text"), pairs(FORMS))
def test_a_case_form_is_found(term, text):
    assert finds(term, text)


@pytest.mark.parametrize(("term", "text"), pairs(ENGLISH))
def test_english_and_code_hold_no_case_form(term, text):
    assert not finds(term, text)


def test_an_exact_case_term_is_the_whole_word_as_written():
    for text in (
        "Target paid",
        "at Target's",
        "**Tar**get",
        "Target-prod",
        r"a\nTarget",
        "u Targetu",
    ):
        assert finds(EXACT, text), text
    for text in ("event.target", "TARGET", "EventTarget", "Targets", "TargetDir", "u targetu"):
        assert not finds(EXACT, text), text
    assert finds("Target  # exact case, they said", "event.target")


def test_a_finding_and_deny_suggest_exact_case_for_an_ordinary_word(repo):
    assert "--exact-case" in repo.scar("deny", "Target", code=0).err
    repo.lesson("clicks", "Read event.target.\n\nAs zorvane does.")
    assert ["--exact-case" in f["message"] for f in repo.json("leak")["findings"]] == [True, False]
    assert not repo.scar("deny", "Target", "--exact-case", code=0).err
    assert repo.read("brain/denylist.txt") == f"Zorvane\n{EXACT}\n"


def test_deny_puts_a_term_in_its_place_and_keeps_the_files_encoding(repo):
    repo.write(
        "brain/denylist.txt", "# Ours\r\n[Big Shop]\r\nErsio\r\n[b]\r\nThrupp".encode("utf-16")
    )
    for arguments in (["Vexlor"], ["Kivia", "--scope", "big shop"], ["Telvo", "--scope", "c"]):
        assert repo.json("deny", *arguments)["changed"]
        assert not repo.json("deny", *arguments)["changed"]
    lines = "# Ours|Vexlor|[Big Shop]|Ersio|Kivia|[b]|Thrupp||[c]|Telvo|"
    saved = (repo.root / "brain/denylist.txt").read_bytes()
    assert saved.decode("utf-16") == lines.replace("|", "\r\n")


@pytest.mark.parametrize("term", ["", "#tag", "[shop]", "A\nB", "re:(", "Vexlor #old", "***"])
def test_deny_refuses_what_a_list_would_misread(repo, term):
    repo.scar("deny", term, code=2)
    assert repo.read("brain/denylist.txt") == "Zorvane\n"


def test_deny_says_where_the_term_stands(repo):
    repo.lesson("retries", "Vexlor paid twice.")
    repo.write("src/vexlor.py", "pass\n")
    repo.write("_site/index.html", "<p>Hi</p>\n<p>Vexlor</p>\n")
    found = [(f["where"], f["path"], f["public"]) for f in repo.json("deny", "Vexlor")["found"]]
    assert found == [
        ("brain", "brain/lessons/retries.md", True),
        ("tree", "src/vexlor.py", False),
        ("site", "_site/index.html", True),
    ]


def test_deny_keeps_a_public_repositorys_term_out_of_git(tmp_path):
    repo = Repo(tmp_path / "public")
    repo.write("scar.toml", 'format = 1\nrepository = "public"\n')
    assert repo.json("deny", "Vexlor")["path"] == str(repo.private / "denylist.txt")
    repo.commit()
    assert repo.git("grep", "Vexlor", check=False).code == 1
    repo.lesson("retries", "Vexlor paid twice.")
    assert repo.codes("leak") == ["leak.term"]


def test_deny_cannot_allow_another_clients_name_from_an_attached_repository(repo, tmp_path):
    shop = Repo(tmp_path / "shop")
    repo.scar("attach", shop.root, "--scope", "orchard", code=0)
    shop.scar("deny", "zorvane", "--scope", "shop", code=1)
    shop.scar("deny", "Zorvane", "--scope", "", "--exact-case", code=1)
    shop.scar("deny", "Ersio", "--scope", "orchard", code=0)
    assert repo.read("brain/denylist.txt") == "Zorvane\n\n[orchard]\nErsio\n"


def test_a_line_that_may_hold_a_further_name_gets_a_warning(repo):
    repo.write("brain/denylist.txt", '1. Ersio\nVexlor;Target\n"Smith, John"\n')
    findings = repo.json("check")["findings"]
    assert [(f["code"], f["line"]) for f in findings] == [("leak.denylist-line", 2)]
    assert "Target" not in str(findings)


def test_every_part_of_a_list_is_protected_but_not_the_english_of_a_remark():
    assert finds("Vexlor;Target", "Target paid")
    assert finds("Vexlor\tStripe\t2024", "Stripe paid")
    assert not finds("Vexlor (Do not mention)", "Do retry")
    assert not finds('"Smith, John"', "John paid")
