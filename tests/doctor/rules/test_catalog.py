"""No rule goes without its line in the manual, or without a test."""

import re

from harness.program import KACHEL, ROOT, run


def rules() -> dict[str, str]:
    """Each rule's severity."""
    listed = re.findall(r"^([a-z0-9-]+) \((error|warning|note)\)", run(KACHEL, "doctor", "--list-rules").stdout, re.M)
    assert len(listed) > 50
    return dict(listed)


def test_the_manual_lists_every_rule_with_its_severity() -> None:
    manual = (ROOT / "docs/doctor-rules.md").read_text()
    assert dict(re.findall(r"^\| `([a-z0-9-]+)`[ *]*\| (\w+) \|", manual, re.M)) == rules()


def test_a_test_names_every_rule() -> None:
    tests = "".join(path.read_text() for path in (ROOT / "tests/doctor/rules").rglob("test_*.py"))
    assert [rule for rule in rules() if f'"{rule}"' not in tests] == []
