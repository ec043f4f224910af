from PIL import Image

from fastsearch.core.drawing import draw_title
from fastsearch_cli.display.chart import plot_depth_times
from fastsearch_cli.display.rendering import save_picture


def test_the_suffix_picks_the_format_and_labels_stay_text(tmp_path):
    series = {r"$\bad$ <b>": [(1, 0.001), (2, 0.01)], "_other": [(1, 0.002)], "empty": []}
    plot_depth_times(series, tmp_path / "plot.PNG")
    plot_depth_times(series, tmp_path / "plot.svg")
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")
    svg = (tmp_path / "plot.svg").read_text()
    assert r">$\bad$ &lt;b&gt;<" in svg
    assert ">_other<" in svg


def test_a_png_shows_its_text_and_may_be_drawn_again(tmp_path):
    pictures = []
    for title in "W\u22645", "W\u22646":
        save_picture(draw_title(title), tmp_path / "title.png")
        with Image.open(tmp_path / "title.png") as image:
            pictures.append(image.tobytes())
    assert pictures[0] != pictures[1]


def test_a_character_that_no_font_has_is_noticed(tmp_path, capsys):
    save_picture(draw_title("Ann \x07\ud800 \U00018b00"), tmp_path / "title.png")
    assert "no font on this computer has the character" in capsys.readouterr().err
