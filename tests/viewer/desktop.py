"""Runs the viewer on an X server of its own, and works it with real mouse and key events."""
import json
import os
import shutil
import struct
import subprocess
import time
import unittest

import support

PATIENCE = 60
SCREEN = (2000, 1000)

is_available = ((support.BUILD / "bin" / "flounce-view").exists()
                and bool(shutil.which("Xvfb")) and bool(shutil.which("xdotool")))
needs_desktop = unittest.skipUnless(is_available, "needs the viewer, Xvfb and xdotool")


class Desktop:
    """`layout` is where the viewer last said that everything is."""

    def __init__(self, folder):
        self.folder = folder
        self.viewer = None
        self.layout = None
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder,
             "-screen", "0", "{}x{}x24".format(*SCREEN)],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        number = self.server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        self.environment = {
            **{key: value for key, value in os.environ.items()
               if not key.startswith(("XDG_", "GTK_", "GDK_", "GSK_"))},
            "DISPLAY": f":{number}", "GDK_BACKEND": "x11", "GTK_A11Y": "none", "HOME": str(folder),
            "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local", "LC_ALL": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "FLOUNCE_VIEW_LAYOUT": str(folder / "layout")}

    def close(self):
        for process in filter(None, (self.viewer, self.server)):
            process.terminate()
            process.communicate()

    def open(self, *words):
        with open(self.folder / "log", "w") as log:
            self.viewer = subprocess.Popen([support.FLOUNCE, "view", *words], cwd=self.folder,
                                           env=self.environment, stderr=log)
        name = os.path.basename(words[0])
        self.wait(lambda: "viewport" in self.layout["widgets"] and name in self.layout["title"])
        self.window = self.find_window(" – ")
        self.focus(self.window)

    def log(self):
        return (self.folder / "log").read_text()

    def xdotool(self, *words):
        return support.run("xdotool", *words, env=self.environment).stdout

    def find_window(self, title):
        return self.xdotool("search", "--sync", "--onlyvisible", "--name", title).split()[-1]

    def focus(self, window):
        """No window manager runs, so nothing else moves the focus."""
        self.xdotool("windowfocus", "--sync", window)

    def wait(self, is_ready=lambda: True):
        """Returns once a layout that was written after this call satisfies `is_ready`."""
        deadline = time.monotonic() + PATIENCE
        first = None
        while self.viewer.poll() is None and time.monotonic() < deadline:
            if (self.folder / "layout").exists():
                self.layout = json.loads((self.folder / "layout").read_text())
                first = first or self.layout["count"]
                if self.layout["count"] > first + 1 and is_ready():
                    return
            time.sleep(0.02)
        texts = {name: self.text(name) for name in ("message", "selection") if self.layout}
        raise AssertionError(f"the viewer ended or did not get there: {texts}\n{self.log()}")

    def settle(self):
        self.wait(lambda: self.layout["still"])

    def text(self, name):
        return self.layout["widgets"].get(name, {}).get("text", "")

    def wait_for_text(self, name, words):
        self.wait(lambda: words in self.text(name))

    def box(self, name):
        if name not in self.layout["widgets"]:
            self.wait(lambda: name in self.layout["widgets"])
        return self.layout["widgets"][name]["box"]

    def place(self, name, across=0.5, down=0.5):
        x, y, width, height = self.box(name)
        return x + across * width, y + down * height

    def target(self, name):
        """A point on a handle, bone or collider in the viewport."""
        x, y, _, _ = self.box("viewport")
        return x + self.layout["targets"][name][0], y + self.layout["targets"][name][1]

    def move(self, place):
        x, y = self.place(place) if isinstance(place, str) else place
        self.xdotool("mousemove", round(x), round(y))
        return x, y

    def click(self, place, button=1):
        self.move(place)
        self.xdotool("click", button)
        self.wait()

    def drag(self, place, right, down, button=1, release=True):
        x, y = self.move(place)
        self.xdotool("mousedown", button)
        for share in (0.25, 0.5, 1):
            self.move((x + share * right, y + share * down))
            time.sleep(0.03)
        if release:
            self.xdotool("mouseup", button)
        self.wait()

    def keys(self, *keys):
        self.xdotool("key", *keys)
        self.wait()

    def type_into(self, name, text):
        self.click(name)
        self.xdotool("type", "--", text)
        self.keys("Return")

    def choose_file(self, title, path):
        """Answers a file dialog that is open or about to open."""
        self.focus(self.find_window(title))
        self.wait()
        self.keys("ctrl+l", "ctrl+a")
        self.xdotool("type", "--", path)
        self.wait()
        self.xdotool("key", "Return")
        self.wait(lambda: not self.layout["asking"])
        self.focus(self.window)

    def answer(self, name):
        """Presses a button of the question on show."""
        dialog = self.find_window("^Flounce$")
        self.wait()
        x, y = self.place(f"answer-{name}")
        self.xdotool("mousemove", "--window", dialog, round(x), round(y), "click", 1)

    def pixels(self, name):
        """The widget as it is on the screen: rows of BGRX bytes."""
        screen = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", screen[:100])
        start, stride = header[0] + 12 * header[19], header[12]
        x, y, width, height = map(round, self.box(name))
        return [screen[at:at + 4 * width]
                for at in range(start + y * stride + 4 * x, start + (y + height) * stride, stride)]
