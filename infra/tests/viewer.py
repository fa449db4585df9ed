"""viewer.py CHROMIUM DRIVER LINK ACCOUNT STEP...: a viewer in Chromium, who signs in and then takes these steps.

watch    plays the first title to its end, and makes the file `playing` once it has begun
wait     goes on when the file `go-on` appears
refused  chooses the last title, and must be turned away
"""

import json
import pathlib
import subprocess
import sys
import time
import urllib.request

PORT = 9515
PATIENCE_SECONDS = 180


def post(path: str, body: object) -> object:
    request = urllib.request.Request(f"http://127.0.0.1:{PORT}{path}", json.dumps(body).encode())
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)["value"]


class Browser:
    def __init__(self, binary: str) -> None:
        arguments = ["--headless", "--no-sandbox", "--disable-background-networking", "--autoplay-policy=no-user-gesture-required"]
        options = {"goog:chromeOptions": {"binary": binary, "args": arguments}}
        self.session = "/session/" + post("/session", {"capabilities": {"alwaysMatch": options}})["sessionId"]

    def value(self, expression: str) -> object:
        return post(f"{self.session}/execute/sync", {"script": f"return {expression}", "args": []})

    def until(self, condition: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.value(condition):
            if time.monotonic() > deadline:
                sys.exit(f"{condition} never held, in: {self.value('document.body.innerText')}")
            time.sleep(0.2)

    def click(self, selector: str, words: str = "") -> None:
        found = f"[...document.querySelectorAll('{selector}')].find((each) => each.checkVisibility() && each.textContent.includes('{words}'))"
        self.until(f"((button) => (button?.click(), Boolean(button)))({found})")


def view(browser: Browser, link: str, account: str, steps: list[str]) -> None:
    post(f"{browser.session}/url", {"url": link})
    browser.click("button", "Sign in")
    browser.until("Boolean(document.querySelector('[name=login]'))")
    browser.value(f"document.querySelector('[name=login]').value = '{account}', document.querySelector('[name=password]').value = 'any'")
    browser.click("button", "Sign-in")
    browser.click("button", "Continue")
    for step in steps:
        if step == "watch":
            browser.click("#titles button")
            browser.until("document.querySelector('video').currentTime > 0")
            pathlib.Path("playing").touch()
            browser.until("document.querySelector('video').ended && document.getElementById('download-text').textContent === 'finished'")
            print(browser.value("document.getElementById('host').textContent"), flush=True)
        elif step == "wait":
            pathlib.Path("waiting").touch()
            while not pathlib.Path("go-on").exists():
                time.sleep(0.2)
        else:
            browser.click("nav button", "Titles")
            browser.click("#titles li:last-child button")
            browser.until("document.body.innerText.includes('does not know you as a subscriber')")


def main(chromium: str, driver: str, link: str, account: str, *steps: str) -> None:
    with subprocess.Popen([driver, f"--port={PORT}"], stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "started successfully" in line)
        try:
            view(Browser(chromium), link, account, list(steps))
        finally:
            urllib.request.urlopen(f"http://127.0.0.1:{PORT}/shutdown").close()


main(*sys.argv[1:])
