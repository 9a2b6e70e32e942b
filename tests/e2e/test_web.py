"""Whole games on the page, in a real browser. With ALEA_SCREENSHOTS it keeps pictures there."""

import json
import os
import random
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from test_http import Http

FLAGS = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
QUICK = "agent=best:nodes=200"
MARKUP = "<img src=x onerror=alert(1)>"


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.rng = random.Random(1)

    def open(self, url, width=1100, height=760):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get("about:blank")
        self.driver.get(url)
        self.settle()

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return " ".join(element.text for element in self.all(selector))

    def settle(self):
        WebDriverWait(self.driver, 120, 0.01).until(lambda _: self.all("main[aria-busy=false]"))

    def click(self, *selectors):
        for selector in selectors:
            self.all(selector)[0].click()
            self.settle()

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)
            self.settle()

    def plies(self):
        return len(self.all("#moves li"))

    def move(self):
        """Clicks on what the page offers, attacks first, until it has played something."""
        before = self.plies()
        while self.plies() == before:
            offered = self.all("#choices button") or self.all(".target") or self.all(".movable")
            self.rng.choice(offered).click()
            self.settle()

    def play_out(self):
        while self.text("#status") == "Your move":
            self.move()
        assert self.text("#problem") == ""
        assert "Your mistakes" in self.text("#review")

    def keep(self, name):
        if folder := os.environ.get("ALEA_SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder) / f"{name}.png")

    def complaints(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]


@pytest.fixture
def page(installed, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium")
    for flag in FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver"))) as driver:
        yield Page(driver)


def play_web(alea, monkeypatch, *arguments):
    """Returns the address that the user's browser is asked to open."""
    opened = alea.folder / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" >{opened}.part; mv {opened}.part {opened}'")
    url = json.loads(alea.start("play", "--web", "--json", *arguments).stdout.readline())["url"]
    alea.wait_until(opened.exists)
    assert opened.read_text() == url + "\n"
    return url


def test_odds_rolls_hints_undo_and_the_review(alea, monkeypatch, page):
    game = ["--game", "standard+wounds", "--set", "rules.max_plies=40", "--seed", 4]
    page.open(play_web(alea, monkeypatch, *game, "--agent", "best:nodes=300,strength=60"))
    assert (page.text("#level-shown"), len(page.all(".thing")), len(page.all(".health"))) == (
        "60",
        32,
        32,
    )
    page.click("#cell-e2")
    assert [cell.get_attribute("id") for cell in page.all(".target")] == ["cell-e4", "cell-e3"]
    page.click("#cell-e4")
    assert page.text("#latest").startswith("You: e2e4\nAlea: ")

    while not page.all("#choices button"):
        page.move()
    attack = page.all("#choices button")[0].text
    assert "% miss" in attack
    origin, target = f"#cell-{attack[:2]}", f"#cell-{attack[2:4]}"
    page.click("#hint", origin)
    assert page.text(f"{target} .odds").endswith("%")
    assert "Your winning chance is" in page.text("#advice")
    assert f"{attack[:4]} leaves you" in page.text("#advice")
    page.keep("odds")

    before = page.plies()
    page.click(target)
    roll = page.all("#latest li")[0].text
    assert "miss" in roll or "damage" in roll
    # A hint that is asked for too early must not cut the undoing short.
    page.driver.execute_script(
        "for (const id of ['undo', 'hint']) document.getElementById(id).click()"
    )
    page.settle()
    assert page.plies() == before
    page.click(origin, target)
    assert page.all("#latest li")[0].text == roll

    page.play_out()
    page.keep("review")
    assert page.complaints() == []


def test_a_users_variant_by_keyboard_on_a_phone(alea, page):
    rules = f"""name = "{MARKUP}"\nextends = "gardner"\nrules.max_plies = 30
        board.start = "k4/2P2/5/5/K3X w - - 0 1"\n[pieces.wazir]\nletter = "x"\nmoves = "W"\n"""
    (alea.folder / "mine.toml").write_text(rules)
    page.open(f"http://{Http(alea, '--game', 'mine.toml').address}/#{QUICK}", 360, 700)
    assert Select(page.all("#game")[0]).first_selected_option.text == MARKUP
    assert len(page.all("img")) == 1
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
    assert page.all("#cell-e1")[0].get_attribute("aria-label") == "e1, white wazir"

    page.all("#new-game")[0].send_keys(Keys.TAB)
    page.press(*[Keys.RIGHT] * 2, *[Keys.UP] * 3, Keys.ENTER, Keys.ESCAPE)
    assert page.all(".selected") == []
    page.press(Keys.ENTER, Keys.UP, Keys.SPACE)
    assert "promote to rook" in page.text("#choices")
    page.keep("phone")
    page.press(Keys.ENTER)
    assert page.text("#latest").startswith("You: promote to")
    page.play_out()
    assert page.complaints() == []


@pytest.mark.parametrize(
    ("game", "side"), [("dice-chess", "black"), ("pawngeon+xd6h", "white"), ("shecs+xd6h", "black")]
)
def test_games_of_every_family_play_to_their_end(alea, monkeypatch, page, game, side):
    short = [] if "pawngeon" in game else ["--set", "rules.max_plies=24"]
    options = ["--game", game, *short, "--side", side, "--seed", 2, "--agent", "best:nodes=100"]
    page.open(play_web(alea, monkeypatch, *options))
    page.move()
    page.keep(game)
    page.play_out()
    assert page.complaints() == []


def test_it_asks_for_the_token_and_says_when_the_server_has_gone(alea, page):
    (alea.folder / "token").write_text("secret")
    server = Http(alea, "--token-file", "token")
    page.open(f"http://{server.address}/#game=gardner+wounds&{QUICK}")
    page.press("wrong" + Keys.ENTER)
    assert "token" in page.text("#problem")
    page.all("#token")[0].clear()
    page.all("#token")[0].send_keys("secret" + Keys.ENTER)
    page.settle()
    assert len(page.all(".cell")) == 25
    Select(page.all("#game")[0]).select_by_value("capablanca+riisfeldt")
    page.click("#new-game")
    assert len(page.all(".cell")) == 80
    page.move()
    page.click("#resign")
    assert page.text("#status") == "You resigned"
    assert "Result 0%" in page.text("#review")

    server.process.kill()
    page.click("#undo")
    assert page.text("#problem").startswith("That failed")


def test_a_page_of_another_origin_can_call_only_if_it_is_named(alea, page):
    elsewhere = f"http://{Http(alea).address}"
    # This page has no policy of its own that would stop the call.
    page.driver.get(f"{elsewhere}/alea.v1.RulesService/ListGames")
    call = """return fetch(arguments[0], {method: "POST", body: "{}",
        headers: {"Content-Type": "application/json"}}).then((r) => r.status, () => "refused")"""
    for flags, expected in (([], "refused"), (["--allow-origin", elsewhere], 200)):
        url = f"http://{Http(alea, *flags).address}/alea.v1.RulesService/ListGames"
        assert page.driver.execute_script(call, url) == expected
