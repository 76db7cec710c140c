"""The extensions that each profile claims."""

import pytest
from harness.agreement import PROFILES, PROGRAMS
from harness.doctor import doctor, on_driver


def missing(profile: str, driver: str) -> set[str]:
    report = doctor("--gpu", profile, "--", PROGRAMS, "clear", through=on_driver(driver)).report
    return set(report.get("missing_extensions", ()))


@pytest.mark.parametrize("driver", PROFILES)
def test_a_driver_has_all_that_its_profile_claims(driver: str) -> None:
    assert not missing(PROFILES[driver], driver)


def test_a_profile_claims_all_that_its_driver_has() -> None:
    """Panfrost claims every extension that the doctor knows, so it tells which ones a driver lacks."""
    lacking = {driver: missing("panfrost", driver) for driver in PROFILES}
    assert lacking["v3d"] > lacking["adreno"] > lacking["mali"]
    for driver, profile in PROFILES.items():
        assert missing(profile, "v3d") == lacking["v3d"] - lacking[driver]
