"""On random programs, every fix that the doctor proposes leaves the pictures alone and saves what it claims."""

import pytest
from harness.doctor import doctor
from replays import notes, record, tried

SEEDS = range(8)


@pytest.mark.parametrize("profile", ["generic", "panfrost", "freedreno", "v3d"])
def test_fixes_keep_their_promises(profile: str, monkeypatch: pytest.MonkeyPatch) -> None:
    proven = []
    for seed in SEEDS:
        monkeypatch.setenv("SEED", str(seed))
        examination = doctor("--gpu", profile, "--try-fixes", record("random_frames 6"))
        assert not [each for each in examination.report["findings"] if each["severity"] == "error"], seed
        assert "No fix is proven or rejected" not in notes(examination), seed
        assert not tried(examination, "rejected"), seed
        for finding in tried(examination, "proven"):
            assert finding["proof"]["saved_bytes_per_frame"] >= finding["bytes_per_frame"] - 1, (seed, finding)
            proven.append(finding["rule"])
    assert len(proven) >= len(SEEDS)
    assert {"unused-store", "unused-clear", "needless-load"} <= set(proven)
