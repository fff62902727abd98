import pytest

from scar_tools.capture.importers.entry import Skip
from scar_tools.capture.importers.formats import postmortems
from scar_tools.capture.importers.markdown.document import Document
from scar_tools.capture.importers.syntaxes import as_markdown
from tests.capture.importers.samples import write


def test_prompts_in_italics_go_but_a_single_italic_line_stays():
    one = "## Cause\n\n*The disk was full*\n"
    assert postmortems.without_prompts(one, set()) == (one, 0)
    rst = "Cause\n-----\n\n*Say why*\n\nA full disk.\n\nFix\n---\n\n*Say how*\n\nMore disk.\n"
    text, count = postmortems.without_prompts(as_markdown(rst, ".rst"), set())
    assert (count, "Say" in text, "A full disk." in text) == (2, False, True)


def postmortem(text, title="Labels were lost"):
    (found,) = postmortems.read(Document(f"# {title}\n\n{text}", "2026-01-02-labels.md"))
    return found


@pytest.mark.parametrize(
    ("cause", "mechanism"),
    [
        ("### How spooling works\n\nJobs queue.\n\n### The disk\n\nIt was full.", "It was full."),
        ("### First guess\n\nThe cable.\n\n### Actual cause\n\nA full disk.", "A full disk."),
        (
            "The spool keeps each job on disk. " * 20 + "\n\nThe disk was full.",
            "The disk was full.",
        ),
        ("_Ask how, and ask again._\n\nThe disk was full.", "The disk was full."),
        ("1. 为什么停了？\n   - 因为队列满了\n2. **根因**: 磁盘太小", "根因: 磁盘太小"),
        ("1. Why did it stop?\n   - The disk was full.", "Why did it stop? The disk was full."),
        ("### 1. Disk\n\nIt was full.\n\n### 2. Alarm\n\nIt was off.", "It was full. It was off."),
        ("```\ndisk -> spool\n```\n\n## Contributing factors\n\nNobody was on call.", ""),
        ("### 1. The disk had no room\n\nJobs stayed.", "The disk had no room. Jobs stayed."),
    ],
)
def test_a_mechanism_passes_over_background_and_false_leads(cause, mechanism):
    text = f"## Root cause\n\n{cause}\n\n## Lessons\n\nEmpty the spool."
    assert postmortem(text).lesson.mechanism == mechanism


@pytest.mark.parametrize(("cases", "mechanism"), [(1, "A full disk."), (2, "")])
def test_the_cause_of_one_case_among_several_is_not_the_reports(cases, mechanism):
    case = "## A printer\n\n### Root cause\n\nA full disk.\n\n"
    text = f"## Summary\n\nNo labels.\n\n{case * cases}## Lessons\n\nEmpty the spool."
    assert postmortem(text).lesson.mechanism == mechanism


def test_action_items_are_advice_however_they_are_worded_if_something_went_wrong():
    tasks = "## Action items\n\nAll are open.\n\n- An alarm for the spool disk\n"
    lesson = postmortem(f"## Cause\n\nA full disk.\n\n{tasks}").lesson
    assert lesson.action == "An alarm for the spool disk"
    assert postmortem(f"## Summary\n\nThe move is on time.\n\n{tasks}").lesson is None


def test_a_checklist_among_postmortems_is_skipped():
    found = postmortem("## Fix\n\nEmpty the spool.", "Recovery checklist")
    assert found == Skip("", "not the report of an incident")


@pytest.mark.parametrize(
    ("rest", "action"),
    [
        ("## Controls\n\n- Each job must expire.\n\n## Owner\n\nOps.", "Each job must expire."),
        ("## Logs\n\nerror: You must be logged in", None),
        ("## Lessons\n\n- A small disk is a poor spool.", "A small disk is a poor spool."),
        ("## Lessons\n\n- The disk was too small for it.", ""),
        ("## Follow-up\n\n- None is needed for the spool.", None),
        ("## Lessons read\n\n- `disks.md` — Keep a spare disk.", None),
    ],
)
def test_advice_is_found_under_any_heading_and_in_a_lesson_that_describes(rest, action):
    lesson = postmortem(f"## Cause\n\nA full disk.\n\n{rest}").lesson
    assert (lesson and lesson.action) == action


def test_a_cause_is_read_on_to_the_fault_that_follows_how_things_work():
    cause = "設定は既定で新しい形式を使う。" * 15 + "\n\nしかし、そのファイルは存在しなかった。"
    text = f"## Root cause\n\n{cause}\n\n## Lessons\n\nEmpty the spool."
    assert postmortem(text).lesson.mechanism.endswith("存在しなかった。")


def test_a_title_that_opens_with_a_noun_is_no_action():
    assert postmortem("It was slow.", "Delay in starting the printers").lesson is None


@pytest.mark.parametrize("above", ["", "# Root cause analysis (RCA)\n\n"])
def test_a_postmortem_without_a_title_of_its_own_takes_its_one_heading_or_its_name(above):
    text = f"{above}## No labels came out\n\n**Cause:** The disk was full.\n"
    (found,) = postmortems.read(Document(text, "incidentes/2026-01-02-full-disk.md"))
    assert found.record.title == ("Full disk" if above else "No labels came out")


def test_a_plan_under_corrective_actions_is_advice():
    plan = "A new process will be created that empties the spool."
    text = f"## Cause\n\nA full disk.\n\n## Corrective measures\n\n{plan}"
    assert postmortem(text).lesson.action == plan


def test_a_link_in_a_table_of_tasks_is_not_the_task():
    table = "| Hva | Lenke |\n|-|-|\n| Tøm køen hver natt | https://example.com/tasks/12345678 |"
    text = f"## Årsak\n\nDisken var full.\n\n## Aksjonspunkter\n\n{table}"
    assert postmortem(text).lesson.action == "Tøm køen hver natt"


def test_the_index_of_a_folder_of_postmortems_is_no_incident(repo, tmp_path):
    report = "# Outage {}\n\n## Root cause\n\nA full disk.\n"
    files = {f"postmortems/{n}.md": report.format(n) for n in ("a", "b", "c", "d", "index")}
    done = repo.json("import", write(tmp_path / "in", files))
    assert [row["reason"] for row in done["skipped"]] == ["an index"]


def test_the_readme_of_one_incidents_folder_is_its_report(repo, tmp_path):
    report = "# Outage\n\n## Root cause\n\nA full disk in {}.\n"
    names = ("README", "chat", "graphs", "email", "log")
    files = {f"postmortems/2026-01-02-till/{name}.md": report.format(name) for name in names}
    assert repo.json("import", write(tmp_path / "in", files))["skipped"] == []


def test_a_list_of_categories_in_the_frontmatter_is_no_cause():
    text = "---\ncause: [drift, alarm]\n---\n## Cause\n\nA full disk.\n## Rule\nEmpty the spool."
    (found,) = postmortems.read(Document(text, "2026-01-02-labels.md"))
    assert found.lesson.mechanism == "A full disk."


def test_the_method_of_an_analysis_is_no_cause():
    cause = (
        "**Technique:** Five whys\n\n### Root causes\n\nA full disk.\n\n**Old code**\n\n```\nx\n```"
    )
    text = f"## Root cause analysis\n\n{cause}\n\n## Lessons\n\nEmpty the spool."
    assert postmortem(text).lesson.mechanism == "A full disk."


def test_tasks_to_tick_off_are_action_items_under_any_heading():
    text = "## Cause\n\nA full disk.\n\n## Register\n\n- [ ] [due:: May] Add an alarm for the disk"
    assert postmortem(text).lesson.action == "Add an alarm for the disk"


def test_the_task_in_a_table_is_its_first_worded_cell():
    row = "| A1 | 每晚清空打印队列中的任务 | 已在三台机器上连续验证七天没有再次发生 |"
    table = f"| 号 | 事 | 证 |\n|-|-|-|\n{row}"
    assert postmortem(f"## 根因\n\n磁盘满了。\n\n## 行动项\n\n{table}").lesson.action[:2] == "每晚"


def test_a_story_with_its_cause_and_lessons_is_known_under_any_name():
    text = (
        "# Till\n\n## What happened\n\nIt hung.\n\n## Root cause\n\nA full disk.\n\n## Lessons\n\n"
    )
    file = Document(f"{text}- Empty the spool.\n- Watch the disk.\n", "case-studies/till.md")
    assert postmortems.detect(file) and postmortems.read(file)[0].lesson.title == "Till"
