"""The board as a person uses it, in a real browser."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fastsearch import Position
from fastsearch.coach.threats import forks
from fastsearch.core.move import moves_in
from fastsearch.game.kept import kept_games
from fastsearch.records.gamefile import parse_record
from fastsearch_cli.main import run

SMALL = "rules=3x3:3d"
RESET = """() => {
  document.querySelector("dialog[open]")?.close();
  document.querySelector("#values:not(:checked)")?.click();
  document.activeElement.blur();
  scrollTo(0, 0);
}"""
CATCH_DOWNLOAD = """() => {
  const create = URL.createObjectURL;
  window.downloaded = new Promise((resolve) => {
    URL.createObjectURL = (blob) => (resolve(blob.text()), create(blob));
  });
}"""


@pytest.fixture(scope="module")
def tab(serve, new_shared_tab, tmp_path_factory):
    """It has been to the printed address, and so has the cookie."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FASTSEARCH_GAMES", str(tmp_path_factory.mktemp("games")))
        with serve() as address:
            # A turning wheel would cost more, the longer that a busy machine lets it turn.
            tab = new_shared_tab(base_url=address.partition("?")[0], reduced_motion="reduce")
            tab.goto(f"{address}#moves=&{SMALL}")
            says(tab, "a1", "draws")
            yield tab
            tab.close()


@pytest.fixture
def page(tab):
    """An empty small board. Loading the page again for each test would cost half a second."""
    tab.set_viewport_size({"width": 900, "height": 800})
    tab.goto(f"#moves=&{SMALL}")
    expect(tab).to_have_url(re.compile("study="))
    tab.evaluate(RESET)
    says(tab, "a1", "draws")
    return tab


def cell(page, name):
    return page.locator(f"#grid [name={name}]")


def says(page, name, words):
    expect(cell(page, name)).to_have_accessible_name(re.compile(f"^{name}, {words}"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_back(page, times=1):
    for _ in range(times):
        page.evaluate("history.back()")


def moves_are(page, moves):
    expect(page.locator("#moves button")).to_have_text(moves.split())


def saved(page):
    """The text of the download, which Playwright cannot fetch from Firefox."""
    page.evaluate(CATCH_DOWNLOAD)
    press(page, "Save")
    return page.evaluate("window.downloaded")


def kept():
    return sorted((str(game.position), game.ending) for _, game in kept_games())


def play_beginner(page, *moves):
    """It takes the first free cell until it must block."""
    page.get_by_role("tab", name="Play").click()
    page.get_by_label("Opponent").select_option("beginner")
    for key in ("ControlOrMeta+a", "5"):  # in Firefox, `fill` adds to a number
        page.get_by_label("Seconds a move").press(key)
    press(page, "New game")
    for number, move in enumerate(moves, 1):
        cell(page, move).click()
        expect(page.locator("#moves button")).to_have_count(2 * number)


def paste(page, text):
    press(page, "Open")
    page.locator("#pasted").fill(text)
    press(page, "Open the text")


def test_values_variations_and_the_address(page):
    page.goto(f"#moves=b2&{SMALL}")
    says(page, "a2", "loses in 3")
    expect(page.locator("[data-cell=a1]")).to_have_text("D")
    cell(page, "a2").click()
    says(page, "a1", "wins in 3")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("a1 c3\n")
    expect(page.get_by_role("group", name="Variation")).to_have_text("1…a12.c3")
    page.keyboard.type("a1\n")
    expect(page.locator("#message")).to_have_text("a1 is already taken.")
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"moves=b2\+a1\+c3&at=2"))
    page.reload()
    says(page, "a1", "O, last move")
    page.keyboard.press("ArrowUp")
    says(page, "a2", "O, last move")
    go_back(page)
    says(page, "a2", "loses in 3")
    page.get_by_role("switch", name="Values").uncheck()
    says(page, "a2", "empty")


def test_a_click_is_answered_during_a_search_and_tabs_stay_apart(page):
    other = page.context.new_page()
    other.goto(f"#moves=b2&{SMALL}")
    says(other, "a2", "loses in 3")
    page.goto("#moves=c1+h2+c6")  # a hard draw, whose cells are beyond the book
    expect(page.locator("#drawing .unknown").first).to_contain_text(re.compile("[\u2248?]"))
    cell(other, "a2").click()
    says(other, "a1", "wins in 3")
    expect(page.locator("#progress")).to_have_class("busy")
    cell(page, "e5").click()
    says(page, "e5", "O, last move")
    page.get_by_label("Type a move").fill("a8 e4 h8 e3")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_have_text("X loses in 1")
    says(other, "a2", "O, last move")
    other.close()


def test_why_steps_through_the_attack_and_draws_a_pairing(page):
    page.goto("#moves=e5+d5+e4+e3")
    press(page, "Why?")
    expect(page.locator("#why-words")).to_contain_text("X to move wins in 5.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#drawing .plan")).to_have_text(["F", "F"])
    page.keyboard.press("End")
    expect(page.locator("#drawing .line")).to_have_count(4)
    page.keyboard.press("Escape")
    cell(page, "d5").click(button="right")
    expect(page.locator("#why-words")).to_contain_text("d5 loses in 6 for O.")
    page.goto("#moves=a1+c3&rules=5x5:4")
    expect(page.locator("#grid button")).to_have_count(25)
    press(page, "Why?")
    expect(page.locator("#why-words")).to_contain_text("X to move draws.")
    while "cannot win against this pairing" not in page.inner_text("#why-words"):
        press(page, "Next step")
    assert page.locator("#drawing .link").count() * 2 == page.locator("#drawing .pair").count() > 0


def test_a_hint_a_take_back_and_a_resignation(page):
    play_beginner(page, "b2", "c3")
    press(page, "Hint")
    expect(page.locator("#play-hint")).to_contain_text("Ask again")
    press(page, "Hint")
    expect(page.locator("#drawing .choice")).to_have_count(1)
    press(page, "Take back")
    says(page, "c3", "empty")
    assert str(parse_record(saved(page)).position) == "b2 a1"
    press(page, "Review")
    expect(page.locator("#graph circle")).to_have_count(3)
    press(page, "To the start")
    press(page, "Resign")
    expect(page.locator("#play-words")).to_have_text("beginner wins")
    assert kept() == [("b2 a1", "human resigned")]
    page.get_by_role("tab", name="Past games").click()
    page.locator("#past button").click()
    expect(page.locator("#outcome")).to_contain_text("human resigned")


def test_one_game_goes_on_after_a_reload_in_another_tab_and_from_past_games(page):
    page.goto("#moves=&rules=5x5:4")
    play_beginner(page, "e5")
    page.reload()
    expect(page.get_by_label("Seconds a move")).to_have_value("5")
    other = page.context.new_page()
    other.goto(page.url)
    cell(other, "e4").click()
    moves_are(other, "e5 a1 e4 a2")
    other.close()
    page.bring_to_front()
    says(page, "a2", "X, last move")
    press(page, "New")
    page.get_by_role("tab", name="Past games").click()
    page.locator("#past button").click()
    press(page, "Play on from here")
    cell(page, "d5").click()
    moves_are(page, "e5 a1 e4 a2 d5 a3")
    [(_, game)] = kept_games()
    assert (game.position.stones, game.second, game.seconds) == (6, "beginner", 5)


def test_another_move_in_an_earlier_position_leaves_the_kept_game_whole(page):
    play_beginner(page, "b2", "c3")
    [whole] = kept()
    press(page, "To the start")
    cell(page, "c1").click()
    moves_are(page, "c1 a1")
    assert kept() == [whole, ("c1 a1", "")]


def test_a_game_with_no_open_line_can_end_as_a_draw(page):
    page.goto(f"#moves=b2+a1+a2+c2+b1+b3+c3+a3&first=human&second=beginner&{SMALL}")
    page.get_by_role("tab", name="Play").click()
    press(page, "Play on from here")
    press(page, "End as a draw")
    expect(page.locator("#play-words")).to_contain_text("drawn")
    assert kept() == [("b2 a1 a2 c2 b1 b3 c3 a3", "drawn with no line left open")]


def test_a_pasted_game_is_reviewed_saved_and_retried_and_names_stay_text(page, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    paste(page, "b2 b2")
    expect(page.locator("#open-error")).to_contain_text("b2 is already taken")
    page.keyboard.press("Escape")
    paste(page, f"rules: 3x3:3d\nfirst: {name}\nsecond: Bo\n\nb2 a2 a1 c3 b1 b3 c1")
    expect(page.locator("#outcome")).to_contain_text(f"{name} (X) had a win in 3")
    expect(page.locator("#graph circle")).to_have_count(8)
    assert page.locator("main img").count() == 0
    game = parse_record(saved(page))
    assert (game.first, game.position.stones) == (name, 7)
    press(page, "Retry 1… a2??")
    expect(page.locator("#play-hint")).to_contain_text("a2 threw away a draw")
    says(page, "a1", "empty")
    (tmp_path / "game.txt").write_text(saved(page))
    assert run(["review", str(tmp_path / "game.txt"), "--hash=1", "--threads=1"]) == 0
    go_back(page)
    expect(page.locator("#graph circle")).to_have_count(8)


def test_a_game_that_was_lost_all_along_can_be_retried(page):
    paste(page, "rules: 3x3:3d\ngiven moves: 2\n\nb2 a2 a1 c3 b1 b3 c1")
    press(page, "Retry 2… c3")
    expect(page.locator("#play-words")).to_have_text("Your move: you are O")


def test_variations_are_promoted_and_deleted_and_outlast_quick_steps_back(page):
    page.keyboard.type("b2 a1\n")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("a2 c3\n")
    press(page, "Promote to main line")
    expect(page.get_by_role("group", name="Variation")).to_have_text("1…a1")
    for board, cells in (("4\u00d74, three with diagonals", 16), ("8\u00d78, four in a row", 64)):
        page.locator("#rules").click()
        press(page, board)
        expect(page.locator("#grid button")).to_have_count(cells)
    expect(page.locator("#goal")).to_contain_text("Diagonals do not count")
    go_back(page, times=2)
    moves_are(page, "b2 a2 a1 c3")
    page.locator("#moves").get_by_role("button", name="a2").click()
    press(page, "Delete from a2")
    page.wait_for_url(re.compile(r"moves=b2\+a1&at=1"))
    page.reload()
    moves_are(page, "b2 a1")
    press(page, "Undo delete")
    moves_are(page, "b2 a2 a1 c3")
    press(page, "New")
    page.get_by_role("tab", name="Past games").click()
    page.get_by_role("list", name="Analyses").get_by_role("button", name="b2 a2 c3").click()
    moves_are(page, "b2 a2 a1 c3")


def test_a_position_is_set_up_freely(page):
    press(page, "Set up")
    page.get_by_role("radio", name="O").check()
    for name in ("a1", "a2", "c3", "c3"):
        cell(page, name).click()
    expect(page.locator("#setup-words")).to_contain_text("X has 0 stones and O has 2")
    expect(page.get_by_role("button", name="Done")).to_be_disabled()
    page.get_by_role("radio", name="X").check()
    cell(page, "b2").click()
    press(page, "Done")
    says(page, "a3", "draws")
    says(page, "a1", "O")
    expect(page.locator("#status")).to_have_text("X to move")


def test_a_move_typed_during_a_reason_waits_until_its_board_is_shown(page):
    page.goto(f"#moves=b2+a2&{SMALL}")
    press(page, "Why?")
    press(page, "Next step")
    page.keyboard.type("c3\n")
    expect(page.locator("#message")).to_contain_text("Press Enter to play c3")
    moves_are(page, "b2 a2")
    page.keyboard.press("Enter")
    moves_are(page, "b2 a2 c3")


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (683, 650), (360, 640)])
def test_a_reason_and_a_verdict_are_in_the_window_with_their_board(page, width, height):
    def assert_in_view(*selectors):
        for selector in selectors:
            box = page.locator(selector).bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= height, selector

    page.set_viewport_size({"width": width, "height": height})
    paste(page, "given moves: 6\n\ne4 a1 e5 a2 h8 a3 h1 a4")
    press(page, "Why 4. h1??")
    expect(page.locator("#why-words")).to_contain_text("h1 loses in 1")
    assert_in_view("#board", "#why-words")
    press(page, "Close")
    page.get_by_role("tab", name="Puzzles").click()
    page.get_by_label("Kind").select_option("Win in 2")
    press(page, "New puzzle")
    expect(page.locator("#task")).to_contain_text("to move and win in 2.")
    position = Position.parse(" ".join(page.locator("#moves button").all_inner_texts()))
    [fork] = moves_in(forks(position.rules, position.mover, position.opponent))
    cell(page, next(move for move in position.legal_moves() if move != fork)).click()
    expect(page.locator("#answer")).to_contain_text("does not win in 2")
    assert_in_view("#board", "#answer")
    cell(page, fork).click()
    expect(page.locator("#answer")).to_contain_text("The engine answers")
    assert_in_view("#board", "#answer")
    position = Position.parse(" ".join(page.locator("#moves button").all_inner_texts()))
    cell(page, next(m for m in position.legal_moves() if position.play(m).winner)).click()
    expect(page.locator("#task")).to_have_text("Solved!")


def test_a_game_is_chosen_from_a_file_of_several(page, tmp_path):
    (file := tmp_path / "two.pgn").write_text(
        '[White "Ann"]\n[Black "Bo"]\n\n1. e5 a1 *\n\n[White "Cy"]\n[Black "Di"]\n\n1. d4 h8 *\n',
        encoding="utf-16",
    )
    page.locator("#file").set_input_files(file)
    page.get_by_role("button", name="2. Cy against Di").click()
    says(page, "h8", "O, last move")
    expect(page.locator("#message")).to_contain_text("did not fit the board")


def test_a_narrow_window_and_the_keyboard_alone(page):
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto("#moves=e5+e5")
    expect(page.locator("#message")).to_contain_text("e5 is already taken", ignore_case=True)
    cell(page, "a1").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_have_text("b2. O to move.")
    page.get_by_role("switch", name="Values").uncheck()
    says(page, "h8", "empty")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    drawn, button = (
        page.locator("[data-cell=h8] rect").bounding_box(),
        cell(page, "h8").bounding_box(),
    )
    assert all(abs(drawn[key] - button[key]) < 2 for key in drawn)


def test_nothing_is_lost_while_the_server_is_stopped(page, serve):
    with serve() as address:
        page.goto(f"{address}#moves=b2+a1&at=1&{SMALL}")
        cell(page, "a2").click()
        moves_are(page, "b2 a1 a2")
        press(page, "New")
        says(page, "b2", "draws")
    go_back(page)
    expect(page.locator("#gone")).to_be_visible()
    with serve(urlsplit(address).port):
        moves_are(page, "b2 a1 a2")
        expect(page.locator("#gone")).to_be_hidden()
        page.reload()
        moves_are(page, "b2 a1 a2")


def test_a_copied_link_has_no_secret_and_opens_on_another_board(
    page, new_tab, serve, monkeypatch, tmp_path
):
    play_beginner(page, "b2")
    page.evaluate("void (navigator.clipboard.writeText = async (text) => (window.copied = text))")
    press(page, "Copy link")
    link = page.evaluate("window.copied")
    assert "token" not in link + page.url
    stranger = new_tab()
    assert stranger.goto(link).status == 401
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path / "other"))
    with serve() as address:
        stranger.goto(f"{address}#moves=&{SMALL}")
        says(stranger, "a1", "draws")
        paste(stranger, link)
        moves_are(stranger, "b2 a1")


def test_a_page_without_its_key_asks_for_the_printed_address(page):
    key = page.evaluate("localStorage.getItem('key')")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#locked")).to_be_visible()
    expect(page.locator("#gone")).to_be_hidden()
    page.evaluate("(key) => localStorage.setItem('key', key)", key)
    says(page, "a1", "draws")
    expect(page.locator("#locked")).to_be_hidden()
