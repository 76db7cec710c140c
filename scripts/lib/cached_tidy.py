"""Run clang-tidy on those of the given files that the build compiles, except what has passed before.

A pass is remembered by content: the tool's version and configuration, the compiler's flags, and every file that the
source includes. The checkout's path is left out, so all clones share the results. Run it in the checkout's root.
"""

import argparse
import functools
import hashlib
import json
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Compilation:
    directory: Path
    arguments: list[str]

    def inputs(self) -> list[Path]:
        """The source and all it includes. Preprocessed text would lose the NOLINT comments and the macros."""
        output = self.arguments.index("-o")
        command = [*self.arguments[:output], *self.arguments[output + 2 :], "-M"]
        rule = subprocess.check_output(command, cwd=self.directory, text=True)
        names = re.findall(r"(?:\\ |\S)+", rule.replace("\\\n", " ").partition(": ")[2])
        return [self.directory / name.replace("\\ ", " ") for name in names]


def read_database(build: Path) -> dict[Path, list[Compilation]]:
    database = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        directory = Path(entry["directory"])
        database[(directory / entry["file"]).resolve()].append(Compilation(directory, shlex.split(entry["command"])))
    return database


def portable_digest(content: bytes) -> bytes:
    return hashlib.sha256(content.replace(bytes(Path.cwd()), b"<checkout>")).digest()


@functools.cache
def file_digest(path: Path) -> bytes:
    return portable_digest(bytes(path) + b"\0" + path.read_bytes())


@functools.cache
def tidy_version() -> bytes:
    """Without the lines that describe this machine."""
    lines = subprocess.check_output(["clang-tidy", "--version"]).splitlines()
    return b"".join(line for line in lines if b"version" in line)


def cache_key(source: Path, compilations: list[Compilation]) -> str:
    key = hashlib.sha256(tidy_version())
    for config in (folder / ".clang-tidy" for folder in source.parents):
        if config.exists():
            key.update(file_digest(config))
    for compilation in compilations:
        key.update(portable_digest("\0".join(compilation.arguments).encode()))
        key.update(b"".join(map(file_digest, compilation.inputs())))
    return key.hexdigest()


def tidy(source: Path, compilations: list[Compilation], build: Path, cache: Path) -> str:
    """Print the findings, and return the outcome: "cached", "passed" or "failed"."""
    stamp = cache / cache_key(source, compilations)
    if stamp.exists():
        return "cached"
    result = subprocess.run(["clang-tidy", "--quiet", "-p", build, source], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return "failed"
    stamp.touch()
    return "passed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder with compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()

    database = read_database(options.build)
    sources = [source for source in map(Path.resolve, options.files) if source in database]
    options.cache.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(lambda source: tidy(source, database[source], options.build, options.cache), sources))
    print(f"clang-tidy: {counts['passed']} passed, {counts['cached']} passed before, {counts['failed']} failed")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
