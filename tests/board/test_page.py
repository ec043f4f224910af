"""The board as a person uses it, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from fastsearch import Position, load_game
from fastsearch.coach.threats import forks
from fastsearch.core.move import moves_in
from fastsearch.records.gamefile import parse_record

SMALL = "rules=3x3:3d"


@pytest.fixture
def page(new_tab, address):
    return new_tab(900, 800, base_url=address)


def cell(page, name):
    return page.locator(f"#grid [name={name}]")


def says(page, name, words):
    expect(cell(page, name)).to_have_accessible_name(re.compile(f"^{name}, {words}"))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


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
    page.evaluate("history.back()")
    says(page, "a2", "loses in 3")
    page.get_by_role("switch", name="Values").uncheck()
    says(page, "a2", "empty")


def test_a_click_is_answered_during_a_search_and_tabs_stay_apart(page):
    other = page.context.new_page()
    other.goto(f"#moves=b2&{SMALL}")
    page.goto("#moves=a2+h5")
    expect(page.locator("#drawing .unknown").first).to_contain_text(re.compile("[\u2248?]"))
    cell(other, "a2").click()
    says(other, "a1", "wins in 3")
    expect(page.locator("#progress")).to_have_class("busy")
    for name in ("e5", "a8", "e4", "h8", "e3"):
        cell(page, name).click()
    expect(page.locator("#headline")).to_have_text("O loses in 1")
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
    page.keyboard.press("End")
    expect(page.locator("#why-words")).to_contain_text("cannot win against this pairing")
    assert page.locator("#drawing .link").count() * 2 == page.locator("#drawing .pair").count() > 0


def test_a_game_with_a_hint_and_a_take_back_is_kept(page, games_folder):
    page.goto(f"#moves=&{SMALL}")
    page.get_by_role("tab", name="Play").click()
    page.get_by_label("Opponent").select_option("engine")
    press(page, "New game")
    cell(page, "b2").click()
    expect(page.locator("#moves button")).to_have_count(2)
    press(page, "Hint")
    expect(page.locator("#play-hint")).to_contain_text("Ask again")
    press(page, "Hint")
    expect(page.locator("#drawing .choice")).to_have_count(1)
    press(page, "Take back")
    says(page, "b2", "empty")
    cell(page, "a1").click()
    says(page, "b2", "O, last move")
    press(page, "Resign")
    expect(page.locator("#play-words")).to_have_text("engine wins")
    page.get_by_role("tab", name="Past games").click()
    expect(page.locator("#past")).to_contain_text("human resigned")
    [file] = games_folder.iterdir()
    kept = load_game(file)
    assert (str(kept.position), kept.first, kept.x_side) == ("a1 b2", "human", "x")
    page.locator("#past button").click()
    expect(page.locator("#outcome")).to_contain_text("human resigned")


def test_a_pasted_game_is_reviewed_saved_and_retried_and_names_stay_text(page):
    name = "<img src=x onerror=alert(1)>"
    page.goto(f"#moves=&{SMALL}")
    paste(page, "b2 b2")
    expect(page.locator("#open-error")).to_contain_text("b2 is already taken")
    page.keyboard.press("Escape")
    paste(page, f"rules: 3x3:3d\nfirst: {name}\nsecond: Bo\n\nb2 a2 a1 c3 b1 b3 c1")
    expect(page.locator("#outcome")).to_contain_text(f"{name} (X) had a win in 3")
    expect(page.locator("#graph circle")).to_have_count(8)
    assert page.locator("main img").count() == 0
    with page.expect_response("**/api/save") as response:
        press(page, "Save")
    saved = parse_record(response.value.json()["text"])
    assert (saved.first, saved.position.stones) == (name, 7)
    press(page, "Retry 1… a2??")
    expect(page.locator("#play-hint")).to_contain_text("a2 threw away a draw")
    says(page, "a1", "empty")
    page.evaluate("history.back()")
    expect(page.locator("#graph circle")).to_have_count(8)


def test_a_game_is_chosen_from_a_file_of_several(page, tmp_path):
    (file := tmp_path / "two.pgn").write_text(
        '[White "Ann"]\n[Black "Bo"]\n\n1. e5 a1 *\n\n[White "Cy"]\n[Black "Di"]\n\n1. d4 h8 *\n',
        encoding="utf-16",
    )
    page.goto(f"#moves=&{SMALL}")
    page.locator("#rules").click()
    press(page, "8\u00d78, four in a row")
    expect(page.locator("#grid button")).to_have_count(64)
    page.locator("#file").set_input_files(file)
    page.get_by_role("button", name="2. Cy against Di").click()
    says(page, "h8", "O, last move")


def test_a_puzzle_is_solved_after_a_wrong_try(page):
    page.goto("")
    page.get_by_role("tab", name="Puzzles").click()
    page.get_by_label("Kind").select_option("Win in 2")
    press(page, "New puzzle")
    expect(page.locator("#task")).to_contain_text("to move and win in 2.")
    position = Position.parse(" ".join(page.locator("#moves button").all_inner_texts()))
    [fork] = moves_in(forks(position.rules, position.mover, position.opponent))
    cell(page, next(move for move in position.legal_moves() if move != fork)).click()
    expect(page.locator("#answer")).to_contain_text("does not win in 2")
    cell(page, fork).click()
    expect(page.locator("#task")).to_contain_text("win in 1.")
    position = Position.parse(" ".join(page.locator("#moves button").all_inner_texts()))
    cell(page, next(m for m in position.legal_moves() if position.play(m).winner)).click()
    expect(page.locator("#task")).to_have_text("Solved!")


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


def test_the_page_says_when_the_server_has_gone(page, serve):
    with serve() as address:
        page.goto(f"{address}#moves=b2&{SMALL}")
        says(page, "a2", "loses in 3")
    cell(page, "a2").click()
    expect(page.locator("#gone")).to_be_visible()
    with serve(int(address.split(":")[2].strip("/"))):
        expect(page.locator("#gone")).to_be_hidden()
        cell(page, "a2").click()
        says(page, "a1", "wins in 3")
