"""Drives headless Chromium through a pair of pipes, with the DevTools protocol."""

import base64
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

Message = dict[str, Any]

FLAGS = (
    "--headless",
    "--no-sandbox",  # Its sandbox does not start as root, as in a container.
    "--disable-gpu",
    "--hide-scrollbars",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
)


class Browser:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self._commands, self._replies = commands, replies
        self._unread = b""
        self._session: Message = {}
        self._events: list[Message] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method: str, **parameters: object) -> Message:
        command = {"id": 1, "method": method, "params": parameters, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        while "id" not in (message := self._receive()):
            self._events.append(message)
        assert "error" not in message, message
        return dict(message["result"])

    def open(self, page: Path, width: int = 1280, scheme: str = "light") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self._events_named("Page.loadEventFired"):
            self._events.append(self._receive())

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def screenshot(self) -> bytes:
        """Of the whole page, as PNG."""
        whole = {**self.call("Page.getLayoutMetrics")["cssContentSize"], "scale": 1}
        return base64.b64decode(self.call("Page.captureScreenshot", clip=whole, captureBeyondViewport=True)["data"])

    @property
    def requests(self) -> list[str]:
        """What the open page has asked for, beyond its own data."""
        urls = [event["request"]["url"] for event in self._events_named("Network.requestWillBeSent")]
        return [url for url in urls[1:] if not url.startswith("data:")]

    @property
    def console(self) -> list[Message]:
        return self._events_named("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")

    def _events_named(self, *methods: str) -> list[Message]:
        return [event["params"] for event in self._events if event["method"] in methods]

    def _receive(self) -> Message:
        while b"\0" not in self._unread:
            more = self._replies.read(1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return dict(json.loads(message))


@contextmanager
def chromium() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium reads descriptor 3 and writes 4.
        shell = ("sh", "-c", 'exec timeout 300 chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh")
        command = (*shell, *FLAGS, f"--user-data-dir={profile}")
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True) as process:
            assert process.stdin and process.stdout
            try:
                yield Browser(process.stdin, process.stdout)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
