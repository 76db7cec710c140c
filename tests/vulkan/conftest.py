"""These tests run the other folders' programs, corpus and desktops on Vulkan, so they borrow their modules."""

import sys
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("system", "windows")]
