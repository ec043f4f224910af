"""Each student once, by the course site's id, with their newest upload."""

import os
from pathlib import Path

import pytest

from tests.classroom.exports import outputs, says, students, write, zipped

pytestmark = pytest.mark.posix


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
RECEIPT = """Name: Ann Lee (a_lee)\r
Assignment: P_3\r
\r
Files:\r
\tOriginal filename: my_rules.py\r
\tFilename: P_3_a_lee_attempt_2026-04-02-09-00-00_my5frules.py\r
"""
METADATA = """
submission_9:
  :submitters:
  - :name: Ann Lee
    :sid: '0012'
  :created_at: 2026-04-01 17:34:00.861687000 Z
submission_10:
  :submitters:
  - :name: Ann Lee
    :sid: 0012
submission_11:
  :submitters:
  - :name: Cy Wu
    :sid: '3'
  - :name: Bo Kim
    :sid:
    :email: bo@example.edu
"""


def program(word):
    return zipped({"p3/game.py": says(word)})


# The files, and for each entrant's name its id and what it prints.
EXPORTS = {
    "canvas": (
        {
            "leeann_1001_99990_game.py": says("old"),
            "leeann_1001_100020_game-1.py": "import helper\nprint(helper.read())",
            f"leeann_1001_100021_helper-{UUID}.py": "def read(): return open('w-2.txt').read()",
            "leeann_1001_100022_w-2.txt": "new",
            "leeann_2002_50002_game.py": says("namesake"),
            "kimbo_3_50003_p3.zip": program("old"),
            "wubo_LATE_3_50077_final.zip": program("renamed"),
            "wubo_LATE_3_50078_report.pdf": "",
            "ngcy_4_50004_p3.rar": "",
            "ngcy_4_50004_p3/game.py": says("by hand"),
        },
        {
            "leeann": ("1001", "new"),
            "leeann (2)": ("2002", "namesake"),
            "wubo": ("3", "renamed"),
            "ngcy": ("4", "by hand"),
        },
    ),
    "anonymous canvas": (
        {"anon_a1B2c_5001_game.py": says("a"), "LATE_anon_77123_5002_p3.zip": program("b")},
        {"anonymous": ("a1B2c", "a"), "anonymous (2)": ("77123", "b")},
    ),
    "moodle": (
        {
            "Ann Lee_5101_assignsubmission_file_game.py": "import rules\nrules.go()",
            "Ann Lee_5101_assignsubmission_file_rules.py": "def go(): print('ann')",
            "Ann Lee_5101_assignsubmission_onlinetext_onlinetext.html": "",
            "Zo\u00eb_5102_assignsubmission_file/p3.zip": program("zoe"),
            "Zo\u00eb_5102_assignsubmission_onlinetext/onlinetext.html": "",
            ". Sari_5103_assignsubmission_file/game.py": says("sari"),
            "._Ann Lee_5101_assignsubmission_file_game.py": b"\0\5",
        },
        {"Sari": ("5103", "sari"), "Ann Lee": ("5101", "ann"), "Zo\u00eb": ("5102", "zoe")},
    ),
    "blackboard": (
        {
            "P_3_a_lee_attempt_2026-04-01-11-00-00_old.py": says("old"),
            "P_3_a_lee_attempt_2026-04-02-09-00-00.txt": RECEIPT,
            "P_3_a_lee_attempt_2026-04-02-09-00-00_go.py": "import my_rules\nmy_rules.go()",
            "P_3_a_lee_attempt_2026-04-02-09-00-00_my5frules.py": "def go(): print('ann')",
            "P_3_b_lee_attempt_2026-04-01-11-00-00_p3.zip": program("bo"),
            "P_3_b_lee_attempt_2026-04-03-11-00-00_report.pdf": "",
        },
        {"Ann Lee": ("a_lee", "ann"), "b_lee": ("b_lee", "bo")},
    ),
    "brightspace": (
        {
            "11-900 - Ann Lee-Wu - Sep 24, 2026 926 PM/game.py": says("new"),
            "11-900 - Ann Lee-Wu - Sep 24, 2026 1226 PM/game.py": says("noon"),
            "11-900 - Ann Lee-Wu - Aug 30, 2026 1159 PM/game.py": says("august"),
            "12-900 - Bo Kim - 30 September, 2026 2126 - go.py": "import rules\nrules.go()",
            "12-900 - Bo Kim - 30 September, 2026 2126 - rules.py": "def go(): print('old')",
            "12-900 - Bo Kim - 1 October, 2026 0800 - rules.py": "def go(): print('mended')",
            "index.html": "",
        },
        {"Ann Lee-Wu": ("11", "new"), "Bo Kim": ("12", "mended")},
    ),
    "gradescope": (
        {
            "assignment_7_export/submission_metadata.yml": METADATA,
            "assignment_7_export/submission_9/game.py": says("old"),
            "assignment_7_export/submission_10/game.py": says("new"),
            "assignment_7_export/submission_11/game.py": says("pair"),
        },
        {"Ann Lee": ("0012", "new"), "Bo Kim & Cy Wu": ("bo@example.edu & 3", "pair")},
    ),
    "two sections": (
        {
            "one.zip": zipped({"Ann_1_assignsubmission_file/game.py": says("ann")}),
            "two/Bo_2_assignsubmission_file/game.py": says("bo"),
        },
        {"Ann": ("1", "ann"), "Bo": ("2", "bo")},
    ),
    "no site": (
        {
            "ann_4200_2026_p3.zip": program("ann"),
            "bo_4200_2026_p3.zip": program("bo"),
            "cy.zip": program("cy"),
            "cy/game.py": says("cy"),
            "dee/game.py": says("dee"),
            "dee/run_1_2026_log.txt": "",
        },
        {
            "ann_4200_2026_p3": ("", "ann"),
            "bo_4200_2026_p3": ("", "bo"),
            "cy": ("", "cy"),
            "dee": ("", "dee"),
        },
    ),
}


@pytest.mark.parametrize("site", EXPORTS)
def test_an_export_is_the_same_class_as_a_folder_and_as_an_archive(collect, site):
    files, expected = EXPORTS[site]
    collect(files)
    assert {name: (students()[name].id, said) for name, said in outputs().items()} == expected
    assert students().keys() == expected.keys()
    before = Path("class.toml").read_text()
    write({"all.zip": zipped(files)}, ".")
    assert "handed in again" not in collect(source="all.zip")
    assert Path("class.toml").read_text() == before


def test_a_newer_upload_replaces_the_old_one_and_says_so(collect):
    collect({"leeann_1001_50001_game.py": says("old"), "kimbo_2_50002_p3.zip": program("old")})
    write({"first.zip": zipped({"kimbo_2_50002_p3.zip": program("old")})}, ".")
    os.remove("in/kimbo_2_50002_p3.zip")
    new = {"leeann_LATE_1001_50077_four.py": says("new"), "kimbo_2_50078_p3-1.zip": program("new")}
    said = collect(new | {"ngcy_3_50003_a.py": says("old")})
    assert "takes the place of 'leeann_1001_50001_game.py'" in said
    assert "kimbo: it was handed in again" in said
    assert [each.late for each in students().values()] == [False, True, False]
    for _ in range(2):
        collect({"ngcy_3_50079_b.py": says("new")})
        assert outputs() == dict.fromkeys(("kimbo", "leeann", "ngcy"), "new")
    assert "its copy is of a newer upload" in collect(source="first.zip")
    assert outputs()["kimbo"] == "new"


def test_exports_of_one_student_each_add_up(collect):
    for name in "Ann_1", "Bo_2":
        files = {f"{name}_assignsubmission_file/game.py": says(name)}
        write({"one.zip": zipped(files)}, ".")
        collect(source="one.zip")
    collect({"Cy_3_assignsubmission_file/game.py": says("Cy_3")}, "in/Cy_3_assignsubmission_file")
    assert outputs() == {"Ann": "Ann_1", "Bo": "Bo_2", "Cy": "Cy_3"}


def test_whoever_handed_in_anything_is_on_record(collect):
    collect(
        {
            "ann_LATE_1_text.html": "",
            "bo_2_5002_report.pdf": "",
            "cy_3_5003_p3.zip": program("old"),
            "cy_3_5004_p3-1.zip": "damaged",
            "Dee_4_assignsubmission_onlinetext/onlinetext.html": "",
        }
    )
    assert {name: (each.id, each.late, each.build) for name, each in students().items()} == {
        "ann": ("1", True, "no program"),
        "bo": ("2", False, "no program"),
        "cy": ("3", False, "could not be unpacked"),
        "Dee": ("4", False, "no program"),
    }


def test_names_in_a_zip_file_from_a_mac_are_read_as_utf_8(collect):
    data = zipped({"Zoxx/game.py": says("zoe"), "Bo/game.py": says("bo")})
    write({"all.zip": data.replace(b"Zoxx", "Zo\u00eb".encode())}, ".")
    collect(source="all.zip")
    assert outputs() == {"Bo": "bo", "Zo\u00eb": "zoe"}


def test_a_damaged_list_of_names_is_refused(collect):
    said = collect({"submission_metadata.yml": "a: [", "submission_1/a.py": says("a")}, code=2)
    assert "cannot read the students' names" in said
