"""A class that d700e06 collected goes on under its old names."""

import shutil
from pathlib import Path

import pytest

from fastsearch.arena.tournamentfile import load_entrants
from fastsearch.classroom.students import class_list
from tests.classroom.exports import outputs, says, students, write, zipped

pytestmark = pytest.mark.posix


DEE, EVE = "dee_LATE_4004_50004_p3", "eve_5005_50077_p3-1"
FAY, GUS = "Fay Wu_6006_assignsubmission_file", "Gus Ng_7007_assignsubmission_file_game"
HAL = "P3_hal_attempt_2026-04-01-11-00-00"


@pytest.fixture(autouse=True)
def old_class(collect):
    shutil.copytree(Path(__file__).parents[1] / "released/v3/class", ".", dirs_exist_ok=True)


def test_its_ids_are_known_before_it_is_collected_again():
    folders = {e.name: e.kind.command.folder for e in load_entrants("class.toml", missing_ok=True)}
    rows = dict(class_list(Path("class.toml"), folders))
    assert [(rows[name].id, rows[name].late) for name in (DEE, FAY, HAL)] == [
        ("4004", True),
        ("6006", False),
        ("hal", False),
    ]


def test_names_and_edits_stay_and_each_student_is_there_once(collect):
    write({f"{DEE}/settings.txt": "mine", "ida/game.py": says("mended")}, "class.programs")
    assert "eve_5005_50005_p3 was a second entry" in collect()
    assert "again" not in collect()
    assert outputs() == {
        **{DEE: "dee", EVE: "eve 2", FAY: "fay", GUS: "gus", HAL: "hal", "ida": "mended"},
        **{"leeann": "ann 2002", "leeann (2)": "ann 1001"},
    }
    assert students().keys() == outputs().keys()
    assert students()["leeann"].id == "2002"
    assert Path(f"class.programs/{DEE}/settings.txt").read_text() == "mine"
    assert not list(Path("class.programs").glob("*edited*"))


def test_new_uploads_go_to_the_old_names(collect):
    shutil.rmtree("in")
    write({f"{DEE}/settings.txt": "mine"}, "class.programs")
    collect(
        {
            "dee_4004_60000_p3-1.zip": zipped({"game.py": says("dee 2"), "settings.txt": "1"}),
            "P3_hal_attempt_2026-05-01-11-00-00_game.py": says("hal 2"),
            "ida/game.py": says("ida 2"),
        }
    )
    found = outputs()
    assert [found[name] for name in (DEE, HAL, "ida", FAY)] == ["dee 2", "hal 2", "ida 2", "fay"]
    assert len(found) == 8
    (kept,) = Path("class.programs").glob("*edited*")
    assert (kept / "settings.txt").read_text() == "mine"
