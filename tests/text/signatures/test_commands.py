import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scar_tools.text.signatures.matcher import Matcher
from scar_tools.text.signatures.model import Signature

PUSH = "git push --force"
RUNS_IT = [
    "{}",
    "sudo {}",
    "sudo -u deploy -E {}",
    "sudo -Eu deploy -- {}",
    "env -i A=1 B='x y' {}",
    "env -S '{}'",
    "A=1 {}",
    "/usr/bin/{}",
    "\\{}",
    "cd x && {}",
    "cd x;{}",
    "false || {} &",
    "yes | {} 2>&1 | tail",
    "ls\r\n{}\r\n",
    "(cd x; {})",
    "{{ {}; }}",
    "if true; then {}; fi",
    "for r in a b; do {}; done",
    "case $x in a) {};; esac",
    "sh -c '{}'",
    'bash -euo pipefail -lc "cd x && {}"',
    "sudo sh -c \"env A=1 bash -c '{}'\"",
    "bash -c $'ls\\n{}'",
    "eval '{}'",
    "timeout -s KILL 5 nice -n 3 {}",
    "ls | xargs -n 1 {}",
    "find . -name x -exec {} \\;",
    "ssh -p 22 host 'cd x && {}'",
    "ssh host {}",
    "docker exec -it box {}",
    'echo "$({})"',
    "echo `{}`",
    "diff <({}) x",
    "echo '{}' | sh",
    "bash <<'EOF'\nls\n{}\nEOF",
    "cat <<EOF | sudo bash\n{}\nEOF",
    "cat <<EOF\n$({})\nEOF",
    "bash <<< '{}'",
    "cat <<-EOF >x\n\tit's\n\tEOF\n{}",
    "echo $((1 << 2))\n{}",
    "git commit -m 'x' && {}",
    "echo a#b; {}",
    "# it's fine\n{}",
    "export A=$({})",
    "A=$({})",
    '[ -n "$({})" ]',
    "[ -d .git ] && {}",
    "f() {{ {}; }}",
    # Agents write placeholders and slips that no shell would accept.
    "git add <files>\n{}",
    "git add <files> && {}",
    "if true\n{}",
    "ls )\n{}",
]
MENTIONS_IT = [
    'echo "{}"',
    "echo {}",
    "sudo echo 'x && {}'",
    "printf '%s\\n' '{}' > notes",
    "echo '$({})'",
    'echo "\\$({})"',
    'git commit -m "never {}"',
    "git -C x commit -am 'a; {}'",
    'git commit -m"{}"',
    'git commit --message="{}"',
    "git commit -m 'a\n{}\n'",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever) {}\n{}\nEOF\n)\"",
    "sh -c 'echo \"{}\"'",
    "ssh host 'echo \"{}\"'",
    "grep -rn '{}' .",
    "git log --grep='{}'",
    "gh pr create --title x --body '{}'",
    "scar recall '{}'",
    "cat > notes <<EOF\n{}\nEOF",
    "cat <<'EOF'\n$({})\nEOF",
    "ls # {}",
]


def fires(pattern, command):
    return Matcher({"x": Signature("command", pattern)}).in_command(command)[0] == ["x"]


@pytest.mark.parametrize("form", RUNS_IT)
def test_a_pattern_sees_through_wrappers(form):
    assert fires(f"^{PUSH}", form.format(PUSH))


@pytest.mark.parametrize("form", MENTIONS_IT)
def test_text_that_is_not_run_does_not_fire(form):
    assert not fires(PUSH, form.format(PUSH, PUSH))


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        (PUSH, "git  'push' \\\n  \"--force\"", "git push"),
        ("git push.*--force", "git push origin --force", "git push && rm --force x"),
        ("git commit.*--no-verify", "git commit -m 'x' --no-verify", "git commit -m '--no-verify'"),
        ("^sudo pip install", "ls; sudo pip install x", "pip install x"),
        (r"curl .*\| (ba)?sh", "curl x|sudo bash", "curl x | jq . ; sh"),
        (r"cd \S+; rm", "cd x\nrm y", "cd x && rm y"),
        ("DROP TABLE", "psql -c 'DROP TABLE a'", "echo 'DROP TABLE a'"),
        ("psql.*DROP TABLE", "psql <<EOF\nDROP TABLE a;\nEOF", "psql -l; echo DROP TABLE"),
        ("DROP TABLE", "echo 'DROP TABLE a' | psql", "echo 'DROP TABLE a' | wc"),
        (r"rm -rf \$", "rm -rf $DIR/", 'rm -rf "$DIR"/'),
        (r"^echo .*\$TOKEN", 'echo "is $TOKEN"', "echo done"),
        (r"> \.env", "echo A=1 >.env", "echo '> .env'"),
        ("^export AWS_SECRET", "export AWS_SECRET=x", "echo export AWS_SECRET=x"),
        (r"^export PATH=\.:", "cd x; export 'PATH=.:/bin'", "export PATH=/bin:."),
        ("^unset HISTFILE", "ls && unset HISTFILE", "unset A # HISTFILE"),
        (r"^\[ \$\w+ =", "if [ $A = b ]; then ls; fi", '[ "$A" = b ]'),
        (r"^\[\[ .* -nt ", "[[ a -nt b ]] || make", "[[ -f a ]] || make -nt b"),
        ("^NODE_TLS=0$", "NODE_TLS=0; node app", "NODE_TLS=1; node app"),
        ("^A=1 B=2$", "A=1 B=2", "A=1; B=2"),
        ("^shred", "command shred x", "command -v shred"),
    ],
)
def test_what_a_pattern_can_ask_for(pattern, yes, no):
    assert fires(pattern, yes)
    assert not fires(pattern, no)


@pytest.mark.parametrize("opener", ["$(", "(", "sudo ", "eval ", "eval $(", '"$(', "cat <<E\n$("])
def test_deep_nesting_neither_overflows_nor_hides_the_command(opener):
    assert fires(PUSH, f"{PUSH}; " + opener * 400)


PIECES = [*"'\"`\\$(){}<>|&;#\n -=", "<<", "$(", "E", "sh -c ", "sudo ", "echo ", "\ud800"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_nothing_that_follows_a_command_hides_it(rest):
    assert fires(f"^{PUSH}", f"{PUSH}\n{rest}")
