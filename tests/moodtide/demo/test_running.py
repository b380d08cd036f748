from tests.support.commands import Moodtide


def test_the_demo_leaves_a_folder_that_is_not_its_own(tmp_path):
    Moodtide(tmp_path / "moodtide-demo").configure("# mine")
    assert "is left alone" in Moodtide(tmp_path)("demo", status=1).stderr
    assert (tmp_path / "moodtide-demo/moodtide.toml").read_text() == "# mine"
