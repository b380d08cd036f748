from rich.text import Text

from moodtide.cli.tables import base

HEADINGS = ["time", ">documents", "~word", ">n"]


def test_a_long_table_looks_as_a_short_one_does(capsys, monkeypatch):
    rows = [["[red]\x1b", "1", Text("好的", "red"), "12345"], ["2026", "", "a", ""]]

    def shown(rows, most):
        monkeypatch.setattr(base, "_MOST_LAID_OUT", most)
        base.show_table(HEADINGS, rows)
        return capsys.readouterr().out

    too_wide = [*rows, ["", "", "字 " * 100, ""]]
    assert "好的" in shown(rows, 0)
    assert [shown(rows, 0), shown(too_wide, 0)] == [shown(rows, 9), shown(too_wide, 9)]
