"""view_on_console.py COMMAND...: in the KMS guest, works `kachel view` through a terminal, and takes screenshots."""

import os
import pty
import subprocess
import sys
import termios
from pathlib import Path


def main() -> None:
    Path("/dev/pts").mkdir(exist_ok=True)
    if not os.path.ismount("/dev/pts"):
        subprocess.run(["mount", "-t", "devpts", "devpts", "/dev/pts"], check=True)
    child, terminal = pty.fork()
    if child == 0:
        os.execv(sys.argv[1], sys.argv[1:])

    def read_until(words: bytes) -> None:
        output = b""
        while words not in output:
            output += os.read(terminal, 1)
        print(output.decode(), flush=True)

    def echoes() -> bool:
        return bool(termios.tcgetattr(terminal)[3] & termios.ECHO)

    read_until(b"idle")
    assert not echoes()
    subprocess.run(["kms-shot", "first"], check=True)
    os.write(terminal, b"\x1b[A" * 9)
    read_until(b"idle")
    subprocess.run(["kms-shot", "raised"], check=True)
    os.write(terminal, b"\x03")
    read_until(b"drawn by")
    assert os.waitpid(child, 0)[1] == 0
    assert echoes()
    subprocess.run(["kms-shot", "after"], check=True)


if __name__ == "__main__":
    main()
