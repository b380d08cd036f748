"""Where a poll of a site begins."""

from urllib.parse import quote

from producers.sources.urls import canonical_url
from schemas.formats.charsets import codec_of
from schemas.messages.crawl import Request
from schemas.settings.sources.sites import PAGE, Site


def start_runs(site: Site) -> list[list[Request]]:
    """For each start URL, its numbered pages in order, or itself alone. No request comes twice."""
    runs, seen = [], set[Request]()
    for url in site.start_urls:
        numbers = site.page_numbers if site.is_numbered(url) else [site.first_page]
        requests = (_request(site, url, str(number)) for number in numbers)
        if run := [request for request in dict.fromkeys(requests) if request not in seen]:
            runs.append(run)
            seen.update(run)
    return runs


def start_requests(site: Site) -> list[Request]:
    return [request for run in start_runs(site) for request in run]


def _request(site: Site, url: str, number: str) -> Request:
    url = url.replace(PAGE, number)
    # As a browser does, in the site's own encoding. What is already escaped stays as it is.
    form = quote(
        site.form.strip().replace(PAGE, number).replace(" ", "+"),
        safe="=&%+",
        encoding=codec_of(site.rule.encoding or "utf-8"),
        errors="xmlcharrefreplace",
    )
    # An address that has no canonical form is tried as typed, so that its failure is reported.
    return Request(canonical_url(url) or url, "site_list", form)
