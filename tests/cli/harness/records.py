"""Runs a command under the doctor's layer, and reads what it recorded."""

import struct
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness.program import BUILD, ROOT, Environment, Words, run

RECORDER = BUILD / "bin/doctor-records"
SUBJECTS = BUILD / "bin/doctor-subjects"
LIBRARIES = BUILD / "tests/doctor/capture"
LAYER = BUILD / "lib/kachel/libkachel-doctor.so"
LOADER = ROOT / "tests/doctor/capture/subjects/loader.py"


@dataclass(frozen=True)
class Record:
    process: int
    thread: int
    name: str
    error: int
    payload: bytes
    words: list[int]

    def values(self, kind: str = "I") -> list[float]:
        return [value for (value,) in struct.iter_unpack(kind, self.payload)]


@dataclass
class Recording:
    records: list[Record] = field(default_factory=list)
    sites: list[list[str]] = field(default_factory=list)
    """The module, caller, file and line of each glFinish."""
    exit_status: int = 0
    signal: int = 0
    was_interrupted: bool = False
    has_lost_records: bool = False
    stdout: str = ""
    stderr: str = ""

    def of(self, *names: str) -> list[Record]:
        return [record for record in self.records if record.name in names]

    def only(self, name: str) -> Record:
        (record,) = self.of(name)
        return record

    def after(self, earlier: Record) -> Record:
        return next(later for record, later in zip(self.records, self.records[1:], strict=False) if record is earlier)

    @property
    def marks(self) -> list[int]:
        """A subject marks its progress with glClearStencil."""
        return [record.words[0] for record in self.of("glClearStencil")]


def read_listing(listing: Path) -> Recording:
    recording = Recording()
    for line in listing.read_text().splitlines():
        kind, _, rest = line.partition(" ")
        if kind == "call":
            process, thread, name, error, payload, *words = rest.split()
            data = bytes.fromhex(payload[1:])
            recording.records.append(Record(int(process), int(thread), name, int(error), data, [*map(int, words)]))
        elif kind == "site":
            recording.sites.append(rest.split("\t"))
        else:
            recording.exit_status, recording.signal, *flags = map(int, rest.split())
            recording.was_interrupted, recording.has_lost_records = map(bool, flags)
    return recording


def record(
    *command: str | Path,
    env: Environment | None = None,
    through: Words = (),
    recorder: Path = RECORDER,
    may_fail: bool = False,
) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "listing")
        outcome = run("timeout", "-k5", "120", *through, recorder, listing, *command, env=env)
        recording = read_listing(listing)
    recording.stdout, recording.stderr = outcome.stdout, outcome.stderr
    assert may_fail or (recording.exit_status, recording.signal, recording.has_lost_records) == (0, 0, False), outcome
    return recording


def record_unchanged(*command: str | Path, env: Environment | None = None, through: Words = ()) -> Recording:
    """The command must print the same with and without the layer."""
    recording = record(*command, env=env, through=through)
    assert recording.stdout
    assert recording.stdout.splitlines() == run(*through, *command, env=env).stdout.splitlines()
    return recording
