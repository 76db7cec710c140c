"""The host's half of kms-vm: runs QEMU, relays the guest's output and takes the screenshots that it asks for."""

import argparse
import itertools
import json
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

TIMED_OUT = 124
GUEST_FAILED = 125


@dataclass(frozen=True)
class Guest:
    kernel: Path
    scratch: Path
    cards: int
    heads: int
    size: str
    screenshots: Path | None
    writable: Path | None
    timeout: float

    def command_line(self) -> list[str]:
        width, _, height = self.size.partition("x")
        modes = " ".join(f"video=Virtual-{number}:{self.size}e" for number in range(1, self.cards * self.heads + 1))
        options = [
            ("-accel", "tcg"),
            ("-cpu", "Nehalem"),  # Emulated AVX is slower than none.
            ("-smp", "2"),
            ("-m", "2G"),
            ("-nic", "none"),
            ("-display", "none"),
            ("-kernel", str(self.kernel)),
            ("-initrd", f"{self.scratch}/initrd.cpio"),
            ("-append", f"console=ttyS0 quiet panic=-1 mitigations=off {modes}"),
            ("-serial", f"file:{self.scratch}/console"),
            ("-qmp", f"unix:{self.scratch}/qmp,server,nowait"),
            ("-chardev", f"file,id=output,path={self.scratch}/output"),
            ("-device", "virtio-serial-pci"),
            ("-device", "virtconsole,chardev=output"),
            ("-virtfs", share(Path("/"), "host") + ",readonly=on,multidevs=remap"),
            ("-virtfs", share(self.scratch / "exchange", "exchange")),
        ]
        if self.writable:
            options.append(("-virtfs", share(self.writable, "writable")))
        gpu = f"virtio-gpu-pci,max_outputs={self.heads},edid=off,xres={width},yres={height}"
        options += [("-device", f"{gpu},id=card{card}") for card in range(self.cards)]
        return ["qemu-system-x86_64", "-nodefaults", "-no-reboot", *itertools.chain.from_iterable(options)]

    def save_screenshots(self, name: str) -> None:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.scratch / "qmp"))
            monitor = connection.makefile("rw")

            def call(command: str, **arguments: object) -> None:
                print(json.dumps({"execute": command, "arguments": arguments}), file=monitor, flush=True)
                reply = next(message for message in map(json.loads, monitor) if message.keys() & {"return", "error"})
                if "error" in reply:
                    say(reply["error"]["desc"])

            call("qmp_capabilities")
            for card, head in itertools.product(range(self.cards), range(self.heads)):
                path = f"{self.screenshots}/{name}-card{card}-head{head}.png"
                call("screendump", filename=path, device=f"card{card}", head=head, format="png")

    def answer_screenshot_request(self) -> None:
        request = self.scratch / "exchange/shot"
        if request.exists():
            if self.screenshots:
                self.save_screenshots(Path(request.read_text().strip()).name)
            request.unlink()

    def exit_status(self) -> int:
        try:
            return int((self.scratch / "exchange/status").read_text())
        except (OSError, ValueError):
            console = self.scratch / "console"
            say("the guest did not finish the command")
            sys.stderr.write(console.read_text(errors="replace")[-4000:] if console.exists() else "")
            return GUEST_FAILED

    def run(self) -> int:
        deadline = time.monotonic() + self.timeout
        with (self.scratch / "output").open("w+b", buffering=0) as output:
            qemu = subprocess.Popen(self.command_line(), stdin=subprocess.DEVNULL)
            try:
                while qemu.poll() is None:
                    if time.monotonic() > deadline:
                        say("timed out")
                        return TIMED_OUT
                    relay(output)
                    self.answer_screenshot_request()
                    time.sleep(0.05)
            finally:
                qemu.kill()
                qemu.wait()
                relay(output)
        return self.exit_status()


def say(message: str) -> None:
    print(f"kms-vm: {message}", file=sys.stderr)


def share(folder: Path, tag: str) -> str:
    return f"local,path={str(folder).replace(',', ',,')},mount_tag={tag},security_model=none"


def relay(output: BinaryIO) -> None:
    sys.stdout.buffer.write(output.read())
    sys.stdout.flush()


def main() -> int:
    parser = argparse.ArgumentParser(prog="kms-vm", description=__doc__)
    parser.add_argument("--kernel", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, required=True, help="holds initrd.cpio and the exchange folder")
    parser.add_argument("--cards", type=int, default=1)
    parser.add_argument("--heads", type=int, default=2)
    parser.add_argument("--size", default="640x480")
    parser.add_argument("--screenshots", type=Path)
    parser.add_argument("--writable", type=Path)
    parser.add_argument("--timeout", type=float, default=300)
    # As an exception, the signal still stops QEMU on its way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    return Guest(**vars(parser.parse_args())).run()


if __name__ == "__main__":
    sys.exit(main())
