from producers.crawler.saved_pages import SavedPages, file_name
from schemas.messages.pages import FetchedPage
from tests.producers.scheduler.rig import site


def article(url, source="news"):
    return FetchedPage(
        source=source, layout="site_article", url=url, fetched_at=0, body=b"\xb2\xe8"
    )


def test_articles_are_saved_as_served_inside_their_folder(tmp_path):
    saved = SavedPages([site(save_folder="报纸/raw"), site(name="other")], tmp_path)
    urls = ["https://a.example/1", "https://a.example/1/", f"https://a.example/../../{'x' * 999}"]
    for url in urls:
        saved.save(article(url))
    saved.save(article("https://b.example/1", "other"))
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {tmp_path / "报纸/raw" / file_name(url): b"\xb2\xe8" for url in urls}
    assert len(files) == 3


def test_a_folder_that_cannot_be_written_is_one_warning(tmp_path, caplog):
    (tmp_path / "raw").touch()
    saved = SavedPages([site(save_folder="raw")], tmp_path)
    for number in range(3):
        saved.save(article(f"https://a.example/{number}"))
    assert caplog.text.count("Cannot save pages") == 1
