"""Compares the passes that the doctor finds with those that a real driver builds."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from harness.doctor import doctor, on_driver
from harness.program import BUILD, ROOT, Environment, run

PROGRAMS = BUILD / "bin/doctor-passes"
PROFILES = {"mali": "panfrost", "adreno": "freedreno", "v3d": "v3d"}
# How many places a pass may be from its twin. V3D submits independent passes in the order of their addresses.
REORDERING = 8


class Pass(NamedTuple):
    size: str
    moves: tuple[tuple[str, str], ...]  # For each attachment that moves at all: L for load, S store, R resolve.

    @property
    def decisions(self) -> int:
        """Whether to load each attachment, and how to write it out."""
        return 2 * len(self.moves)

    def __str__(self) -> str:
        return " ".join((self.size, *(f"{slot}:{letters}" for slot, letters in self.moves)))


def pass_of(row: dict[str, Any]) -> Pass:
    """From a row of either the report or the oracle."""
    moves = []
    for slot, attachment in sorted(row["attachments"].items()):
        load, store, resolve = (bool(attachment[name]) for name in ("load", "store", "resolve"))
        if row["samples"] == 1:  # The average of one sample is that sample.
            store, resolve = store or resolve, False
        if letters := "L" * load + "S" * store + "R" * resolve:
            moves.append((slot, letters))
    if len(moves) == 1:  # A driver blits to its first colour target, whatever the destination is to the program.
        moves = [("only", moves[0][1])]
    return Pass(f"{row['width']}x{row['height']}x{row['samples']}", tuple(moves))


def passes_of(rows: Iterable[dict[str, Any]]) -> list[Pass]:
    return [each for each in map(pass_of, rows) if each.moves]


def tiled_passes(frame: dict[str, Any]) -> list[Pass]:
    """Of a report's frame. The oracle tells nothing of copies that use no tiles."""
    return passes_of(row for row in frame["passes"] if not row["name"].endswith("(untiled)"))


def summary(frame: dict[str, Any]) -> list[str]:
    """For each pass, how its colours and then its depth-stencil move. Sorted, as drivers reorder passes."""
    return sorted(
        "4x " * each.size.endswith("x4") + " ".join(move for _, move in each.moves) for each in tiled_passes(frame)
    )


def real_passes(driver: str, command: Sequence[str | Path], env: Environment) -> list[Pass]:
    rows = json.loads(run(ROOT / "scripts/tile-oracle", driver, "--", *command, env=env).stdout)
    return passes_of(row for row in rows if row["kind"] == "tiled")


def modelled_passes(driver: str, command: Sequence[str | Path], env: Environment, captured_on: str) -> list[Pass]:
    report = doctor("--gpu", PROFILES[driver], "--", *command, env=env, through=on_driver(captured_on)).report
    assert not report.get("failure"), report["failure"]
    frames = report["frames"]
    assert not frames or frames[-1]["number"] == len(frames) - 1, "the report has left frames out"
    return [each for frame in frames for each in tiled_passes(frame)]


def longest_common_order(real: list[Pass], modelled: list[Pass]) -> list[tuple[int, int]]:
    """The indices of equal passes, in an order that both lists have."""
    codes = {each: code for code, each in enumerate({*real, *modelled})}
    row = np.array([codes[each] for each in modelled], dtype=np.int32)
    lengths = np.zeros((len(real) + 1, len(modelled) + 1), dtype=np.int32)
    for i, each in enumerate(real):
        lengths[i + 1, 1:] = np.maximum.accumulate(np.maximum(lengths[i, 1:], lengths[i, :-1] + (row == codes[each])))
    pairs = []
    i, j = len(real), len(modelled)
    while i and j:
        if real[i - 1] == modelled[j - 1]:
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif lengths[i - 1, j] >= lengths[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return pairs[::-1]


@dataclass
class Agreement:
    """Counts decisions. A pass with no equal on the other side has all of its own wrong."""

    right: int = 0
    reordered: int = 0  # Of those that are right.
    wrong: int = 0
    differences: list[str] = field(default_factory=list)

    @property
    def share(self) -> float:
        return self.right / (self.right + self.wrong)

    def __str__(self) -> str:
        return f"{self.share:.2%} of {self.right + self.wrong} decisions agree, {self.reordered} in another order"

    def add(self, real: list[Pass], modelled: list[Pass], label: str = "") -> None:
        pairs = longest_common_order(real, modelled)
        self.right += sum(real[i].decisions for i, _ in pairs)

        # What is left over is placed by the number of pairs before it.
        def leftovers(passes: list[Pass], paired: list[int]) -> list[tuple[int, int, Pass]]:
            rest = sorted(set(range(len(passes))) - set(paired))
            return [(int(np.searchsorted(paired, index)), index, passes[index]) for index in rest]

        spare = leftovers(modelled, [j for _, j in pairs])
        lonely = []
        for place, index, each in leftovers(real, [i for i, _ in pairs]):
            twin = next((other for other in spare if other[2] == each and abs(other[0] - place) <= REORDERING), None)
            if twin:
                spare.remove(twin)
                self.right += each.decisions
                self.reordered += each.decisions
            else:
                lonely.append((place, "driver", index, each))
        lonely += [(place, "model", index, each) for place, index, each in spare]
        self.wrong += sum(each.decisions for *_, each in lonely)
        self.differences += [f"{label} only the {side}, pass {i}: {each}" for _, side, i, each in sorted(lonely)]
