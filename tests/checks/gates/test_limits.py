"""An oversized lesson or record is refused unread, and stops only the commit that touches it."""

import pytest

from scar_tools.brain.access.leak_check import LeakCheck
from scar_tools.brain.formats.paths import MAX_FILE_BYTES

HUGE = "---\nvisibility: public\n---\n" + "Some more words.\n" * (MAX_FILE_BYTES // 16)


@pytest.mark.parametrize("folder", ["lessons", "records"])
def test_it_is_refused_unread(repo, monkeypatch, folder):
    scan, sizes = LeakCheck.scan, []

    def measured(self, path, content, *codes):
        sizes.append(len(content))
        return scan(self, path, content, *codes)

    monkeypatch.setattr(LeakCheck, "scan", measured)
    repo.write(f"brain/{folder}/huge.md", HUGE)
    repo.git("add", "-A")
    for flags in ([], ["--staged"]):
        assert repo.codes("check", *flags) == ["leak.unreadable", "lint.too-large"]
    assert max(sizes) < 1000

    repo.commit("Past the hooks")
    repo.write("app.py", "pass\n")
    repo.git("add", "-A")
    assert repo.codes("check", "--staged") == []
    repo.write(f"brain/{folder}/huge.md", HUGE + "Anything could be here.\n")
    repo.git("add", "-A")
    assert repo.codes("check", "--staged") == ["leak.unreadable"]
