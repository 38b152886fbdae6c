from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import matplotlib
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from report.reviews import shown, words

from highlit.report import Flow
from highlit.report.boxes import MOST_ITEMS
from highlit.report.diagram import draw
from highlit.report.lettering import BASE, wrap

FLOW = Flow({"Medline": 1500}, 1500, 100, 400, 1000, 900, 0, 100, 5, 0, 95, {"Coffee": 55}, 40, stopped=True)


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF-")])
def test_the_same_counts_give_the_same_file_in_any_thread(format, start):
    with ThreadPoolExecutor(3) as threads:
        (picture,) = set(threads.map(lambda _: draw(FLOW, format), range(3)))
    assert picture.startswith(start)


def test_the_users_plot_settings_are_neither_used_nor_changed():
    plain = draw(FLOW, "svg")
    with matplotlib.rc_context({"text.color": "red", "svg.fonttype": "path"}):
        assert draw(FLOW, "svg") == plain
        assert matplotlib.rcParams["svg.fonttype"] == "path"


def test_unread_records_are_the_tools_doing_only_if_the_rule_was_met():
    met, unmet = draw(FLOW, "svg"), draw(replace(FLOW, stopped=False), "svg")
    assert (shown(met, "left unread"), shown(met, "Records not screened")) == (400, 0)
    assert (shown(unmet, "left unread"), shown(unmet, "Records not screened")) == (0, 400)
    assert "has not been met" in words(unmet)


@pytest.mark.filterwarnings("ignore:Glyph")  # this machine may have no Chinese font
@pytest.mark.parametrize("name", ["<script>&", r"$\frac{1$ $x$", "Лань", "中国知网", "قاعدة"])
def test_a_name_stays_text(name):
    flow = replace(FLOW, sources={name + "\x00\u202e\n": 1500})
    assert f"{name} (n = 1,500)" in words(draw(flow, "svg")).replace("\u200e", "")
    assert draw(flow, "pdf").startswith(b"%PDF-")


def test_sources_beyond_the_limit_are_summed():
    sources = {f"base{n}": n for n in range(1, 61)}
    svg = draw(replace(FLOW, sources=sources), "svg")
    listed = sum(shown(svg, name) for name in sources)
    assert listed + shown(svg, f"{60 - MOST_ITEMS + 1} other sources") == sum(sources.values())


@pytest.mark.parametrize("text", ["a reason of many words " * 9, "one_long_file_name" * 9])
def test_lines_fit_and_lose_nothing(text):
    font = FontProperties(family=[BASE], size=9)
    lines = wrap(text, font, 100)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines) <= 100
