"""`chase serve` in Chromium, with the clock in the pages: python benchmarks/browser_speed.py"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from timing import BASELINE, CHASE, best, prepare

PLAYERS = [f"Runner {n}" for n in range(1, 9)]
EIGHT = "rules distance\nplayers flee\ndistance 60\npursuer Troll\n" + "".join(f"prey {name}\n" for name in PLAYERS)
EIGHT += 'every round\noption "Run": athletics\noption "Leap": agility, great\n'
# Notes the time of the last tap or key, and of the first change to an element after it is armed.
CLOCKS = """
    for (const name of ["click", "keydown"]) addEventListener(name, () => (window.began = Date.now()), true);
    window.arm = (within, wanted) => {
        const element = document.querySelector(within);
        window.changed = new Promise((resolve) => new MutationObserver((_, observer) => {
            if (element.querySelector(wanted)) { resolve(Date.now()); observer.disconnect(); }
        }).observe(element, { childList: true, subtree: true }));
    };
"""


def timed(act, doer, watchers, within, wanted):
    for page in watchers:
        page.evaluate("([within, wanted]) => arm(within, wanted)", [within, wanted])
    act()
    doer.wait_for_timeout(300)  # so that asking the pages does not compete with them
    return (max(page.evaluate("changed") for page in watchers) - doer.evaluate("began")) / 1000


def taps(opened, link):
    gm, phones = opened(link), []
    gm.get_by_label("Play eight.chase").click()
    gm.locator(".pick").first.wait_for()
    gm.get_by_role("button", name="Players").click()
    for name in PLAYERS:
        gm.get_by_label(f"Give a link for {name}").click()
        gm.get_by_label(f"Take back the link for {name}").wait_for()
        phones.append(opened(gm.locator(".invitation a").get_attribute("href")))
        phones[-1].locator(".lane").first.wait_for()
    gm.keyboard.press("Escape")
    return [timed(gm.locator(".pick.main").click, gm, [gm, *phones], ".board", ".lane") for _ in range(25)]


def editing(opened, link):
    page, squiggles, odds = opened(link), [], []
    page.get_by_label("Copy and open rooftops").click()
    page.locator(".method").wait_for()
    page.locator("textarea").press("Control+End")
    for _ in range(9):
        squiggles.append(timed(lambda: page.keyboard.press("q"), page, [page], ".copy", ".in-error"))
        page.wait_for_timeout(500)
        odds.append(timed(lambda: page.keyboard.press("Backspace"), page, [page], "div:has(> .method)", ".method"))
    return squiggles, odds


def measure(folder, link):
    Path(folder, "eight.chase").write_text(EIGHT)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(address):
            page = browser.new_page()
            page.add_init_script(CLOCKS)
            page.goto(address)
            return page

        squiggles, odds = editing(opened, link)
        times = {
            "a tap to the GM's page and eight phones": taps(opened, link),
            "a key to its squiggle, in `rooftops`": squiggles,
            "the last key to the first odds, in `rooftops`": odds,
        }
        browser.close()
    [(base, _)] = best(BASELINE)
    print("| From | Median, in times the import | Slowest |\n|---|---|---|")
    for label, seconds in times.items():
        print(f"| {label} | {median(seconds) / base:.1f} | {max(seconds) / base:.1f} |")


if __name__ == "__main__":
    print(prepare())
    with tempfile.TemporaryDirectory() as folder:
        command, env = [CHASE, "serve", folder, "--no-browser", "--port", "0"], {"XDG_CONFIG_HOME": f"{folder}/.keys"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env) as server:
            try:
                measure(folder, next(row.strip() for row in server.stdout if "#" in row))
            finally:
                server.terminate()
