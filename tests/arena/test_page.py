"""The page that --html writes."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from fastsearch.records.resultsfile import read_results
from fastsearch_cli.main import run

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
NAMES = ["<script>alert(1)</script>", '"><img src=x>', "{{ 7 * 7 }}", "W" * 60, "Zo\xeb"]
# Opens each game, steps through it, and leaves what it saw in the page.
DRIVER = """<script>(async () => {
  const seen = [];
  const mark = (cell) => cell.textContent || ".";
  for (const game of document.querySelectorAll("details")) {
    await new Promise((done) => { game.ontoggle = done; game.open = true; });
    const cells = () => [...game.querySelectorAll(".cell")].map(mark).join("");
    game.querySelector("[aria-label=Start]").click();
    const boards = [cells()];
    for (const _ of game.querySelectorAll(".moves button")) {
      game.querySelector("[aria-label='Next move']").click();
      boards.push(cells());
    }
    seen.push({ summary: game.querySelector("summary").textContent, boards });
  }
  document.body.style.width = "360px";
  const fits = document.body.scrollWidth <= 360;
  document.body.textContent = JSON.stringify({ seen, fits, images: document.images.length });
})()</script>"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "bot.py").write_text("class Bot:\n def choose(self, *_): raise OSError('<b>')")
    (tmp_path / "starts").write_text("8/8/8/4o3/4x3/8/8/8 x\nb2\n")
    entries = "".join(f"[[entrant]]\nname = '{name}'\nplayer = 'random'\n" for name in NAMES)
    (tmp_path / "cup.toml").write_text(
        f"format = 'classroom'\nopenings = 'starts'\ngames = 4\nseed = 1\n{entries}"
        "[[entrant]]\nplayer = 'bot.py:Bot'",
        encoding="utf-8",
    )
    assert run(["tournament", str(tmp_path / "cup.toml"), "--html", str(tmp_path / "p.html")]) == 0
    return tmp_path / "p.html"


def test_the_page_stands_alone_and_names_stay_text(page):
    text = page.read_text(encoding="utf-8")
    assert all(name in html.unescape(text) for name in [*NAMES, "Bracket", "Round 1, group 2"])
    assert (text.count("<script"), text.count("<img"), text.count("<b>")) == (1, 0, 0)
    assert not re.search(r'https?:|url\(|@import|href="(?!#|data:)', text)


def test_a_match_has_a_page(tmp_path):
    assert run(["match", "random", "random", "--games=6", f"--html={tmp_path / 'p.html'}"]) == 0
    assert (tmp_path / "p.html").read_text(encoding="utf-8").count("<details") == 6


@pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")
def test_every_game_replays_in_a_browser(page, tmp_path):
    page.write_text(page.read_text(encoding="utf-8") + DRIVER, encoding="utf-8")
    flags = [
        *("headless", "disable-gpu", "no-first-run", "disable-background-networking"),
        *("disable-component-update", "disable-sync", f"user-data-dir={tmp_path / 'profile'}"),
        *("window-size=500,800", "virtual-time-budget=60000", "dump-dom"),
        *(["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    command = [CHROMIUM, *(f"--{flag}" for flag in flags), page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200).stdout
    found = json.loads(html.unescape(re.search(r"<body[^>]*>(.*)</body>", dom, re.DOTALL)[1]))
    assert (found["fits"], found["images"]) == (True, 0)
    seen = {int(each["summary"].split()[1]): each for each in found["seen"]}
    games = standing_games(tmp_path / "cup.results.jsonl")
    assert len(seen) == len(games) == 36
    for game in games:
        boards = [game.position]
        while boards[0].history:
            boards.insert(0, boards[0].undo())
        expected = ["".join(b.stone_at(at) or "." for at in range(64)).upper() for b in boards]
        assert seen[game.number]["boards"] == expected
        assert all(text in seen[game.number]["summary"] for text in (game.first, game.remark))


def standing_games(path):
    with read_results(path) as results:
        return list(results.games())
