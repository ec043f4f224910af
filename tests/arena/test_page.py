"""The page that --html writes, in a real browser."""

import html
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fastsearch.arena import event
from fastsearch.records.resultsfile import read_results
from fastsearch_cli.display import page
from fastsearch_cli.main import run

NAMES = ["<script>alert(1)</script>", '"><img src=x>', "{{ 7 * 7 }}", "W" * 60, "Zo\xeb 100%"]
BOT = "class Bot:\n def choose(self, *_):\n  print('\\n' * 50)\n  raise OSError('<b>')"
PHONE = {"width": 360, "height": 640}
STEP_THROUGH = """() => {
  const cells = () => [...document.querySelectorAll("[data-cell]")]
    .map((cell) => cell.textContent || ".").join("");
  document.querySelector("[aria-label=Start]").click();
  return [cells(), ...[...document.querySelectorAll(".moves button")].map(() => {
    document.querySelector("[aria-label='Next move']").click();
    return cells();
  })];
}"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """The page's file and the games, after rulings that were given without --html."""
    folder = tmp_path_factory.mktemp("cup")
    (folder / "bot.py").write_text(BOT)
    (folder / "starts").write_text("8/8/8/4o3/4x3/8/8/8 x\nb2 c3\n")
    entries = "".join(f"[[entrant]]\nname = '{name}'\nplayer = 'random'\n" for name in NAMES)
    (folder / "cup.toml").write_text(
        f"format = 'classroom'\nopenings = 'starts'\ngames = 4\nseed = 1\n{entries}"
        "[[entrant]]\nname = 'Bot'\nplayer = 'bot.py:Bot'\ngrace = 30",
        encoding="utf-8",
    )
    command = ["tournament", str(folder / "cup.toml")]
    assert run([*command, "--html", str(folder / "p.html")]) == 0
    forfeit = next(game for game in games_in(folder) if game.forfeit)
    assert run([*command, f"--overrule={forfeit.number}", "--result=draw", "--note=<i>"]) == 0
    assert run([*command, "--enter=36", "--result=draw"]) == 0
    assert run([*command, "--overrule=36", "--result=1-0", "--note=a typo"]) == 0
    return folder / "p.html", games_in(folder)


def games_in(folder):
    with read_results(folder / "cup.results.jsonl") as results:
        return list(results.games())


@pytest.fixture
def tab(new_tab):
    return new_tab(**PHONE)


def on_screen(locator):
    box = locator.bounding_box()
    return 0 <= box["x"] <= PHONE["width"] - box["width"] and 0 <= box["y"] < PHONE["height"]


def shown_games(tab):
    return tab.locator("[data-game]:visible").evaluate_all("all => all.map(g => +g.dataset.game)")


def focused(tab):
    return tab.evaluate("document.activeElement.getAttribute('href')")


def test_the_page_stands_alone_and_names_stay_text(cup):
    text = cup[0].read_text(encoding="utf-8").replace('xmlns="http://www.w3.org/2000/svg"', "")
    assert all(name in html.unescape(text) for name in [*NAMES, "Bracket", "Round 1, group 2"])
    assert [text.count(tag) for tag in ("<script", "<img", "<i>", "'<b>")] == [1, 0, 0, 0]
    assert not re.search(r'https?:|url\(|@import|href="(?!#|data:)', text)


def test_a_match_has_a_page():
    assert run(["match", "random", "random", "--games=6", "--html=p.html"]) == 0
    assert Path("p.html").read_text(encoding="utf-8").count("<li data-game") == 6


def test_every_kind_of_game_replays(cup, tab):
    path, games = cup
    assert len(games) == 36
    kinds = {(game.opening, game.result, game.ruling, game.forfeit): game for game in games}
    for game in kinds.values():
        tab.goto(f"{path.as_uri()}#game-{game.number}")
        heading = tab.locator(f"#game-{game.number} h2").text_content()
        assert game.first in heading and game.remark in heading
        boards = [game.position]
        while boards[0].history:
            boards.insert(0, boards[0].undo())
        expected = ["".join(b.stone_at(at) or "." for at in range(64)).upper() for b in boards]
        assert tab.evaluate(STEP_THROUGH) == expected


def test_a_phone_shows_points_tie_breaks_and_who_goes_on(cup, tab):
    tab.goto(cup[0].as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    right_edges = "all => all.map((each) => each.getBoundingClientRect().right)"
    assert max(tab.locator(".points, table small").evaluate_all(right_edges)) <= PHONE["width"]
    assert "Goes on as runner-up 1 of 2" in tab.locator("#runners-up-1").inner_text()
    assert "Given 1 s + 30 s grace" in tab.locator("tr[data-entrant=Bot]").first.inner_text()
    assert "Faster wins" in tab.locator("#legend").inner_text()


def test_games_have_addresses_and_the_focus_comes_back(cup, tab):
    tab.goto(cup[0].as_uri())
    for leave in (lambda: tab.evaluate("history.back()"), lambda: tab.keyboard.press("Escape")):
        tab.locator("a[href='#game-30']").press("Enter")
        tab.wait_for_selector("#game-30")
        assert tab.url.endswith("#game-30")
        end = tab.inner_text(".status")
        tab.keyboard.press("ArrowLeft")
        assert tab.inner_text(".status") != end
        back = "new KeyboardEvent('keydown', {key: 'ArrowLeft', altKey: true, cancelable: true})"
        assert tab.evaluate(f"dispatchEvent({back})")
        leave()
        tab.wait_for_selector("#game-30", state="detached")
        assert (tab.evaluate("location.href"), focused(tab)) == (cup[0].as_uri(), "#game-30")


def test_a_link_to_a_late_game_lands_on_it(cup, tab):
    tab.goto(f"{cup[0].as_uri()}#game-35")
    assert on_screen(tab.locator(".board"))
    tab.click(".close")
    tab.wait_for_selector("#game-35", state="detached")
    assert focused(tab) == "#game-35" and on_screen(tab.locator("a[href='#game-35']"))


@pytest.mark.parametrize("name", [NAMES[1], NAMES[4]])
def test_one_entrant_has_an_address(cup, tab, name):
    path, games = cup
    tab.goto(path.as_uri())
    tab.get_by_role("link", name=name, exact=True).first.click()
    tab.reload()
    assert shown_games(tab) == [game.number for game in games if name in (game.first, game.second)]
    tab.get_by_text("Show all").click()
    tab.wait_for_selector("#filter", state="hidden")
    assert tab.locator("[data-game]:visible").count() == len(games)


def test_openings_rulings_and_transcripts_are_called_what_they_are(cup, tab):
    path, games = cup

    def opened(game):
        tab.goto(f"{path.as_uri()}#game-{game.number}")
        return tab.inner_text(f"#game-{game.number}")

    opened(next(game for game in games if game.opening == "b2 c3" and game.played_out))
    tab.locator(".moves button").nth(1).click()
    assert tab.inner_text(".status") == "Opening stone 2 of 2: c3 (O), which neither player chose"
    text = opened(games[35])
    assert "Entered by hand, without its moves. Overruled" in text
    assert "Before the ruling the result was 1/2-1/2 (entered)" in text
    assert f"Before that the result was {games[35].earlier[1].result}" in text
    overruled = next(game for game in games if game.ruling == "overruled")
    text = opened(overruled)
    assert f"the result was {overruled.replaces.result} (Bot forfeits: crash" in text
    assert "The end of Bot's transcript" in text
    assert tab.locator("pre").evaluate("e => e.scrollHeight - e.scrollTop - e.clientHeight") < 2


def test_the_address_holds_the_move_and_the_filter(cup, tab, new_tab):
    path, games = cup
    game = next(g for g in games if g.loser == NAMES[4] and g.opening == "b2 c3" and g.plies > 6)
    tab.goto(path.as_uri())
    tab.select_option("#entrant", NAMES[4])
    tab.wait_for_selector("#filter")
    tab.select_option("#result", "lost")
    tab.click(f"[data-game='{game.number}'] a[href*=lost]")
    tab.locator(".moves button").nth(4).click()
    other = new_tab()
    other.goto(tab.evaluate("location.href"))
    assert other.inner_text(".status").startswith(f"Move 5 of {game.plies}")
    other.click(".close")
    other.wait_for_selector("dialog", state="hidden")
    assert shown_games(other) == [g.number for g in games if g.loser == NAMES[4]]


@pytest.mark.parametrize("address", ["game-2&move-999", "game-2&result-won&entrant-%&move-x"])
def test_a_mistyped_address_still_opens_its_game(cup, tab, address):
    tab.goto(f"{cup[0].as_uri()}#{address}")
    assert tab.locator("#game-2").is_visible()
    assert tab.evaluate("location.hash") == "#game-2"


def test_an_unknown_game_or_entrant_is_named(cup, tab):
    tab.goto(f"{cup[0].as_uri()}#game-99")
    assert tab.inner_text("#unknown") == "This page has no game \u201c99\u201d."
    assert on_screen(tab.locator("#unknown"))
    tab.goto(f"{cup[0].as_uri()}#entrant-<b>Zed")
    tab.get_by_text("no entrant \u201c<b>Zed\u201d").wait_for()
    tab.select_option("#entrant", "Bot")
    tab.wait_for_selector("#unknown", state="hidden")


def test_keys_step_through_the_losses_of_a_match(tab):
    match = ["match", "random", "random", "--rules=three", "--games=12", "--seed=1"]
    assert run([*match, "--html=p.html", "--results=cup.results.jsonl"]) == 0
    losses = [game.number for game in games_in(Path()) if game.loser == "random"]
    tab.goto(Path("p.html").absolute().as_uri())
    tab.select_option("#result", label="Lost by random")
    tab.get_by_text(f"{len(losses)} of 12 games").wait_for()
    for key, number in [*(("n", n) for n in losses), ("n", losses[-1]), ("p", losses[-2])]:
        tab.keyboard.press(key)
        tab.wait_for_selector(f"#game-{number}")
    tab.get_by_text("Next game").click()
    assert on_screen(tab.get_by_text("Next game"))
    tab.keyboard.press("Escape")
    tab.wait_for_selector("dialog", state="hidden")
    assert (shown_games(tab), focused(tab)) == (losses, f"#game-{losses[-1]}&result-lost")


@pytest.mark.parametrize("opening", ["b2 c3", "8/8/8/4o3/4x3/8/8/8 x"])
def test_the_stones_of_an_opening_look_unlike_played_ones(cup, tab, opening):
    game = next(game for game in cup[1] if game.opening == opening and game.played_out)
    tab.goto(f"{cup[0].as_uri()}#game-{game.number}")
    looks = tab.locator(".first circle, .second circle").evaluate_all(
        "all => all.map((c) => [c.parentNode.dataset.cell, getComputedStyle(c).strokeDasharray])"
    )
    assert {cell for cell, dashes in looks if dashes == "none"} == set(game.played.split())
    assert len(looks) == game.plies


def write_cup():
    entries = "".join(f"[[entrant]]\nname = '{name}'\nplayer = 'random'\n" for name in "abc")
    Path("cup.toml").write_text(entries)


def during_games(monkeypatch, watch):
    play_game = event.play_game
    monkeypatch.setattr(event, "play_game", lambda g: (watch(g.number), play_game(g))[1])


def test_the_page_follows_the_event_through_ctrl_c_and_after(tab, monkeypatch):
    def watch(number):
        if number == 1:
            tab.goto(Path("p.html").absolute().as_uri())
            assert "In progress: 0 of 6 games" in tab.inner_text("header")
            tab.locator("a[href='#entrant-b']").focus()
        if number == 4:
            raise KeyboardInterrupt

    write_cup()
    with monkeypatch.context() as patch:
        during_games(patch, watch)
        assert run(["tournament", "cup.toml", "--html", "p.html"]) == 130
    tab.wait_for_selector("[data-state=stopped] #filters")
    assert "Stopped after 3 of 6 games" in tab.inner_text("header")
    assert (tab.locator("[data-game]").count(), focused(tab)) == (3, "#entrant-b")
    assert "Champion" not in tab.inner_text("body")
    assert run(["tournament", "cup.toml"]) == 0
    tab.get_by_text("Champion:").wait_for()


def test_the_page_finds_out_whether_its_referee_is_alive(tab, monkeypatch, eventually):
    def watch(number):
        if number == 1:
            os.utime("p.html", (0, 0))
            eventually(lambda: Path("p.html").stat().st_mtime > 0)  # during a long game
            Path("left.html").write_bytes(Path("p.html").read_bytes())  # as a kill would leave it

    write_cup()
    monkeypatch.setattr(page, "_HEARTBEAT_SECONDS", 0.01)
    during_games(monkeypatch, watch)
    assert run(["tournament", "cup.toml", "--html", "p.html"]) == 0
    os.utime("left.html", (10**9, 10**9))
    tab.goto(Path("left.html").absolute().as_uri())
    assert "In progress" not in tab.inner_text("header")
    os.utime("left.html")
    tab.wait_for_selector("#alive")
    tab.evaluate("{ const now = Date.now; Date.now = () => now() + 60000; }")
    tab.wait_for_selector("#gone")


@pytest.mark.posix
def test_closing_the_terminal_leaves_a_page_that_says_so(eventually):
    command = [sys.executable, "-m", "fastsearch_cli", "match", "human", "random", "--html=p.html"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as referee:
        eventually(Path("p.html").exists)
        referee.send_signal(signal.SIGHUP)
        assert referee.wait() == -signal.SIGHUP
    assert "Stopped after 0 games" in Path("p.html").read_text(encoding="utf-8")
