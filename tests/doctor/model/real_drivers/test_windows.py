"""A window's swap, which the oracle cannot see. The expected passes follow Mesa's `dri_flush`."""

import pytest
from harness.agreement import summary
from harness.doctor import doctor
from harness.recordings import x_display


@pytest.mark.parametrize(
    ("samples", "profile", "passes"),
    [
        (0, "panfrost", ["S"]),
        (0, "freedreno", ["S L"]),  # The program clears depth but not stencil.
        (0, "v3d", ["S"]),
        (4, "panfrost", ["4x S S", "LS"]),
        (4, "freedreno", ["4x S LS", "S"]),
        (4, "v3d", ["4x SR S"]),
    ],
)
def test_a_swap_resolves_and_then_drops_depth(samples: int, profile: str, passes: list[str]) -> None:
    program = f"glmark2-es2 --size 64x64 --visual-config stencil=8:samples={samples} --benchmark build:nframes=4"
    with x_display() as display:
        report = doctor("--gpu", profile, "--", *program.split(), env={"DISPLAY": display}).report
    assert summary(report["frames"][2]) == passes
    assert "unused-pass" not in {finding["rule"] for finding in report["findings"]}
