"""A reader at Chromium, which is driven over a pipe with real key and pointer events."""

import base64
import io
import json
import os
import shutil
import subprocess

from PIL import Image

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
)
_KEY_CODES = {" ": 32, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    def __init__(self, profile):
        program = shutil.which("chromium")
        assert program, "Install Chromium, as scripts/test does."
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [program, *_FLAGS, *as_root, f"--user-data-dir={profile}"]
        # It reads commands from descriptor 3, and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._sent, self._unread, self._session, self.events = 0, b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self._session = {}
        self._send("Browser.close", {})
        self._process.communicate(timeout=60)

    def call(self, method, **params):
        self._send(method, params)
        while (message := self._receive()).get("id") != self._sent:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, path, size=(390, 844)):
        width, height = size
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 900}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        self.prefer("light")
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.heard("Page.loadEventFired"):
            self._receive()

    def prefer(self, theme):
        feature = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_until(self, condition):
        self.value(f"""new Promise((resolve, reject) => {{
            setInterval(() => ({condition}) && resolve(), 20); setTimeout(reject, 120000); }})""")

    def text(self, name):
        """As it is seen, so nothing if it is hidden."""
        element = f"document.getElementById('{name}')"
        return self.value(f"{element}.checkVisibility() ? {element}.innerText : ''")

    def box(self, name):
        return self.value(f"document.getElementById('{name}').getBoundingClientRect().toJSON()")

    def press(self, *keys):
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                code = _KEY_CODES[key]
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def click(self, name, across=0.5):
        box = self.box(name)
        at = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def screenshot(self, name=None):
        """Of the screen or one element. A picture that cannot be read fails it."""
        self.value("new Promise(requestAnimationFrame)")
        shown = "[...document.images].filter((image) => !image.hidden)"
        self.wait_until(f"{shown}.every((image) => image.complete)")
        assert self.value(f"{shown}.every((image) => image.naturalWidth)")
        content = base64.b64decode(self.call("Page.captureScreenshot")["data"])
        image = Image.open(io.BytesIO(content)).convert("RGB")
        if name is None:
            return image
        return image.crop([self.box(name)[side] for side in ("left", "top", "right", "bottom")])

    def _send(self, method, params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has ended."
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        self.events.append(message := json.loads(text))
        return message
