"""Headless Chromium, driven through its DevTools pipe, so that no port is opened and no package is needed."""

import base64
import json
import os
import select
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]
PATIENCE_SECONDS = 120


class Browser:
    """One tab. Pages run with their content policy lifted, so that it cannot hide a fault in escaping."""

    def __init__(self, profile: Path) -> None:
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            [
                "sh",
                "-c",
                'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null',
                "sh",
                *flags,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unread = b""
        self._events: list[dict[str, Any]] = []
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Network"]:
            self._call(f"{domain}.enable")
        self._call("Page.setBypassCSP", enabled=True)

    def close(self) -> None:
        """Chromium ends when its pipe does."""
        self._process.communicate(timeout=PATIENCE_SECONDS)

    def open(self, page: Path, width: int) -> list[str]:
        """Loads a file, and gives the other addresses that it asked for."""
        self._call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=800,
            deviceScaleFactor=1,
            mobile=False,
        )
        self._events.clear()
        self._call("Page.navigate", url=page.as_uri())
        while not any(
            event["method"] == "Page.loadEventFired" for event in self._events
        ):
            self._receive()
        requests = [
            event["params"]
            for event in self._events
            if event["method"] == "Network.requestWillBeSent"
        ]
        addresses = [request["request"]["url"] for request in requests]
        return [
            address
            for address in addresses
            if address != page.as_uri() and not address.startswith("data:")
        ]

    def evaluate(self, expression: str) -> Any:
        reply = self._call(
            "Runtime.evaluate", expression=expression, returnByValue=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        return reply["result"].get("value")

    def screenshot(self, file: Path, height: float | None = None) -> None:
        width, whole = self.evaluate(
            "[innerWidth, document.documentElement.scrollHeight]"
        )
        clip = {"x": 0, "y": 0, "width": width, "height": height or whole, "scale": 1}
        shot = self._call(
            "Page.captureScreenshot", clip=clip, captureBeyondViewport=True
        )
        file.write_bytes(base64.b64decode(shot["data"]))

    def _call(self, method: str, **params: Any) -> Any:
        assert self._process.stdin
        self._process.stdin.write(
            json.dumps(
                {"id": 1, "method": method, "params": params, **self._session}
            ).encode()
        )
        self._process.stdin.write(b"\0")
        self._process.stdin.flush()
        while "id" not in (message := self._receive()):
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        pipe = self._process.stdout.fileno()
        while b"\0" not in self._unread:
            is_ready = select.select([pipe], [], [], PATIENCE_SECONDS)[0]
            if not is_ready or not (more := os.read(pipe, 1 << 20)):
                raise RuntimeError("Chromium stopped answering")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message
