"""The local page as a person uses it, and its server as the page calls it."""

import time
from pathlib import Path

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE = 120_000  # milliseconds. It only keeps a test that fails from hanging.
expect.set_options(timeout=PATIENCE)
AXE = Axe()


class User:
    def __init__(self, page):
        self.page, self.viewer = page, page.frame_locator("iframe")

    def control(self, name, within=None):
        within = within or self.page
        return within.get_by_role("button", name=name, exact=True).or_(
            within.get_by_role("link", name=name, exact=True)
        )

    def click(self, *names):
        for name in names:
            self.control(name).click()

    def fill(self, label, text, nth=0):
        self.page.get_by_role("textbox", name=label, exact=True).nth(nth).fill(text)

    def sees(self, text):
        expect(self.page.locator("main, dialog").get_by_text(text).first).to_be_visible()

    def reads(self, text):
        expect(self.viewer.get_by_text(text).locator("visible=true").first).to_be_visible()

    def ask(self, question):
        self.fill("Your question", question)
        self.page.keyboard.press("Enter")

    def upload(self, file):
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, suffix):
        self.click("Download")
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=suffix).click()
        started.value.save_as(file := Path("downloads", started.value.suggested_filename))
        return file

    def finds_no_barrier(self):
        """In light and dark. The viewer in the frame has tests of its own."""
        for scheme, only in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            self.page.emulate_media(color_scheme=scheme)
            found = AXE.run(self.page, options={"iframes": False, "resultTypes": ["violations"], **only})
            serious = [
                one for one in found.response["violations"] if one["impact"] in ("serious", "critical")
            ]
            assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []


class Client(httpx.Client):
    def __init__(self, link):
        self.link, (self.origin, self.token) = link, link.split("/?token=")
        super().__init__(base_url=f"{self.origin}/{self.token}/", trust_env=False, timeout=120)

    def send_json(self, path, **body):
        answer = self.post(path, json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refusal(self, path, **body):
        answer = self.post(path, json=body)
        assert answer.status_code == 400, answer.text
        return answer.json()["problem"]

    def mark(self, thread, *marks):
        """Why each was refused, if it was."""
        return self.send_json(f"threads/{thread}/marks", marks=marks)["refused"]

    def upload(self, name, data):
        return self.post("uploads", params={"name": name}, content=data).json()["upload"]

    def settled(self, name):
        for _ in range(2400):
            if (screen := self.get(f"threads/{name}").json())["status"] != "running":
                return screen
            time.sleep(0.05)
        raise AssertionError(f"It still runs: {screen}")

    def approved(self, **request):
        thread = self.settled(self.send_json("threads", **request))["id"]
        return self.settled(self.send_json(f"threads/{thread}/resume", decision=True))
