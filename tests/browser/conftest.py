"""Sites that are built once, served on this machine and opened in Chromium."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage"]
SCREENS = {"desktop": (1400, 900), "phone": (375, 720)}


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send_error(self, code, *arguments):
        """As the usual hosts do."""
        if self.path == "/404.html":
            return super().send_error(code, *arguments)
        self.path = "/404.html"
        return self.do_GET()


class Browser(webdriver.Chrome):
    def use(self, screen, scripts=True, scheme="light"):
        width, height = SCREENS[screen]
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": screen == "phone"}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def until(self, condition):
        return WebDriverWait(self, 30, 0.05).until(lambda _: condition())

    def visible(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
        return self.execute_script(script, selector)

    def texts(self, selector):
        return self.execute_script("return arguments[0].map(each => each.innerText)", self.visible(selector))

    def find(self, selector):
        """The first visible element, once there is one."""
        return self.until(lambda: self.visible(selector))[0]

    def requested(self):
        """The addresses since this was last asked."""
        events = (json.loads(entry["message"])["message"] for entry in self.get_log("performance"))
        sent = (event["params"] for event in events if event["method"] == "Network.requestWillBeSent")
        return {url for each in sent if (url := each["request"]["url"]).startswith("http")}


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Builds a site, and gives its folder and its address."""
    environment = os.environ | {"PTODOC_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}

    def build_and_serve(config):
        folder = tmp_path_factory.mktemp("site")
        line = [sys.executable, "-m", "mkdocs", "build", "--config-file", config, "--site-dir", folder]
        result = subprocess.run(line, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        handler = functools.partial(Handler, directory=folder)
        server = servers.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        servers.callback(server.shutdown)
        return folder, f"http://127.0.0.1:{server.server_port}/"

    with ExitStack() as servers:
        yield build_and_serve


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("it needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    flags = ["headless", "no-first-run", *(f"disable-{name}" for name in QUIET)]
    flags.append(f"user-data-dir={tmp_path_factory.mktemp('profile')}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")  # Chromium does not start as root with it
    for flag in flags:
        options.add_argument(f"--{flag}")
    with Browser(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def browser(chromium):
    """No test may load anything from another host."""
    chromium.use("desktop")
    yield chromium
    assert [url for url in chromium.requested() if not url.startswith("http://127.0.0.1:")] == []
