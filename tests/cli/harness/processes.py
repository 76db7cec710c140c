"""Programs that run beside a test, and for no longer than it."""

import select
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

Process = subprocess.Popen[str]


@contextmanager
def started(*command: str | Path, env: Mapping[str, str]) -> Iterator[Process]:
    """With pipes to its input and output. `env` is its whole environment."""
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            finally:
                process.kill()


def next_line(process: Process, patience: float) -> str:
    assert process.stdout
    assert select.select([process.stdout], [], [], patience)[0], f"{process.args!r} does not answer"
    line = process.stdout.readline()
    assert line, f"{process.args!r} ended with {process.wait(patience)}"
    return line.strip()
