"""A reader at Chromium or Firefox, with real key and pointer events."""

import base64
import io
import json
import os
import shutil
import socket
import subprocess

from PIL import Image

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
)
_KEY_CODES = {" ": 32, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowRight": 39, "Enter": 13, "Tab": 9}
_WEBDRIVER_KEYS = {" ": " ", "PageUp": "\ue00e", "PageDown": "\ue00f", "Enter": "\ue006"}
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.useOverlayScrollbars": 1,  # As on a phone.
}


class Browser:
    """What a reader does in either browser."""

    def wait_until(self, condition):
        self.value(f"""new Promise((resolve, reject) => {{
            setInterval(() => ({condition}) && resolve(), 20); setTimeout(reject, 120000); }})""")

    def text(self, name):
        """As it is seen, so nothing if it is hidden."""
        element = f"document.getElementById('{name}')"
        return self.value(f"{element}.checkVisibility() ? {element}.innerText : ''")

    def box(self, name):
        return self.value(f"document.getElementById('{name}').getBoundingClientRect().toJSON()")

    def screenshot(self, name=None):
        """Of the screen or one element. A picture that cannot be read fails it."""
        self.value("new Promise(requestAnimationFrame)")
        shown = "[...document.images].filter((image) => !image.hidden)"
        self.wait_until(f"{shown}.every((image) => image.complete)")
        assert self.value(f"{shown}.every((image) => image.naturalWidth)")
        content = base64.b64decode(self._captured())
        image = Image.open(io.BytesIO(content)).convert("RGB")
        if name is None:
            return image
        return image.crop([self.box(name)[side] for side in ("left", "top", "right", "bottom")])


class Chromium(Browser):
    """It is driven over a pipe."""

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

    def open(self, path, size=(390, 844), font_size=16):
        self.call("Page.setFontSizes", fontSizes={"standard": font_size})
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

    def press(self, *keys):
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                event = {"type": kind, "key": key, "windowsVirtualKeyCode": _KEY_CODES[key]}
                text = {"Enter": "\r", " ": " "}.get(key, "") * (kind == "keyDown")
                self.call("Input.dispatchKeyEvent", text=text, **event)

    def click(self, name, across=0.5):
        box = self.box(name)
        at = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def _captured(self):
        return self.call("Page.captureScreenshot")["data"]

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


class Firefox(Browser):
    """It is driven by Marionette on loopback. Only a frame in it can be as narrow as a phone."""

    def __init__(self, profile):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        assert program, "Install Firefox, as scripts/test does."
        lines = (f"user_pref({json.dumps(each)[1:-1]});\n" for each in _PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        self._holder, self._sent = profile / "holder.html", 0
        self._process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HOME": str(profile)},
        )
        told = (line for line in self._process.stdout if b"Listening on port" in line)
        port = int(next(told).split()[-1])
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._stream = self._socket.makefile("rb")
        self._receive()
        self.call("NewSession")
        self.call("SetWindowRect", width=1400, height=1100)

    def close(self):
        self._stream.close()
        self._socket.close()
        self._process.terminate()
        self._process.communicate(timeout=60)

    def call(self, command, **params):
        self._sent += 1
        message = json.dumps([0, self._sent, f"WebDriver:{command}", params]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        *_, error, result = self._receive()
        assert not error, error
        return result

    def open(self, path, size=(390, 844)):
        frame = f'<iframe src="{path.resolve().as_uri()}" width={size[0]} height={size[1]}'
        self._holder.write_text(f"<!doctype html><body style='margin: 0'>{frame} frameborder=0>")
        self.call("Navigate", url=self._holder.as_uri())
        self.value("frames[0].focus()")
        self.call("SwitchToFrame", id=0)

    def value(self, script):
        return self.call("ExecuteScript", script=f"return {script.strip()}", args=[])["value"]

    def press(self, *keys):
        strokes = [
            {"type": kind, "value": _WEBDRIVER_KEYS[key]}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def _captured(self):
        return self.call("TakeScreenshot", id=self.value("document.body").popitem()[1])["value"]

    def _receive(self):
        length = b""
        while (character := self._stream.read(1)) != b":":
            assert character, "Firefox has ended."
            length += character
        return json.loads(self._stream.read(int(length)))
