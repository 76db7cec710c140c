"""The drivers of docs/test-drivers.md."""

from harness.program import ROOT, Words

POISON = {"LVP_POISON_MEMORY": "1"}


def on(driver: str) -> Words:
    """What to put before a command. It fails, saying what to install, if the driver is missing."""
    return [ROOT / "scripts/tile-drivers", "run", driver, "--"]


def traced_on(driver: str) -> Words:
    """The same, and the command's standard output becomes the driver's passes."""
    return [ROOT / "scripts/tile-oracle", driver, "--"]
