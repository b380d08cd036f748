"""An invented news site.

Its articles are as heavy as the median of 31 saved Chinese ones: 132 KB, or 23 KB gzipped, with
620 elements, 155 links and 3,400 characters of text.
"""

import gzip
import json
import random
from collections.abc import Iterable, Iterator
from itertools import accumulate

SECTIONS = ("china", "world", "money", "tech", "sport", "culture", "health", "travel")
PER_LIST = 20
ROBOTS = b"User-agent: *\nDisallow: /staff/\n"

# The commoner half of GB 2312.
_CHARACTERS = bytes(
    byte for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for byte in (row, cell)
).decode("gb2312")
_INDENT = "\n" + " " * 12


def newspaper(pages: int) -> dict[str, bytes]:
    """About so many gzipped pages, by path. Each can be reached from `/` through lists alone."""
    lists = max(1, round(pages / len(SECTIONS) / (PER_LIST + 1)))
    return {
        path: gzip.compress(html.encode(), compresslevel=1) for path, html in _Press(lists).pages()
    }


def is_article(path: str) -> bool:
    return "/2025/" in path


class _Press:
    def __init__(self, lists: int) -> None:
        self._lists = lists  # in each section
        self._random = chance = random.Random(0)
        lengths = (2, 1, 3, 2) * 1250
        self._words = ["".join(chance.choices(_CHARACTERS, k=length)) for length in lengths]
        self._zipf = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))
        self._titles = {
            f"/{section}/2025/{100_000 + number}.html": self._say(9)
            for section in SECTIONS
            for number in range(lists * PER_LIST)
        }
        self._paths = list(self._titles)
        self._head, self._menu, self._footer = self._assets(), self._channels(), self._small_print()
        self._sidebars = {section: self._sidebar() for section in SECTIONS}

    def pages(self) -> Iterator[tuple[str, str]]:
        yield "/", self._page("首页", SECTIONS[0], self._rows(self._paths[:: self._lists * 4]))
        for section in SECTIONS:
            paths = [path for path in self._paths if path.startswith(f"/{section}/")]
            for number in range(self._lists):
                rows = self._rows(paths[number * PER_LIST :][:PER_LIST])
                content = rows + self._pager(section, number)
                yield _list_path(section, number), self._page("新闻列表", section, content)
            for path in paths:
                yield path, self._page(self._titles[path], section, self._article(path))

    def _page(self, title: str, section: str, content: str) -> str:
        return (
            f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}_示例日报</title>'
            f'<meta name="keywords" content="{self._say(6)}">{self._head}</head><body>{self._menu}'
            f"{_box('main', [_box('left', [content]), self._sidebars[section]])}{self._footer}"
            "</body></html>"
        )

    def _article(self, path: str) -> str:
        day, hour = self._random.randint(10, 28), self._random.randint(10, 23)
        byline = f"<span>2025年03月{day}日 {hour}:30</span> <span>来源：示例日报</span>"
        paragraphs = [
            f"<p>{'，'.join(self._say(6) for _ in range(7))}。</p>"
            for _ in range(self._random.randint(8, 36))
        ]
        related = self._rows(self._random.sample(self._paths, 10))
        parts = [f"<h1>{self._titles[path]}</h1>", _box("info", [byline]), _box("text", paragraphs)]
        return "".join([*parts, _box("related", ["<h3>相关新闻</h3>", related])])

    def _rows(self, paths: Iterable[str]) -> str:
        return _list(f"{_link(path, self._titles[path])}<span>03-09</span>" for path in paths)

    def _pager(self, section: str, number: int) -> str:
        near = range(max(0, number - 4), min(self._lists, number + 5))
        return _box("pages", [_link(_list_path(section, one), str(one + 1)) for one in near])

    def _sidebar(self) -> str:
        cards = [
            _box("card", [_box("picture", [self._picture()]), _box("words", [_link(path, title)])])
            for path, title in self._random.sample(list(self._titles.items()), 24)
        ]
        rankings = [self._rows(self._random.sample(self._paths, 10)) for _ in range(3)]
        return _box("right", [_box("focus", cards), _box("rank", rankings)])

    def _channels(self) -> str:
        """A portal's menu leads mostly to its other hosts, which no crawler here may ask."""
        own = _list(_link(f"/{section}/", self._say(1)) for section in SECTIONS)
        others = [
            _box("column", [_list(self._elsewhere(f"c{column}{row}") for row in range(5))])
            for column in range(12)
        ]
        return _box("nav", [_link("/", "首页"), own, *others])

    def _small_print(self) -> str:
        partners = [f"<span>{self._elsewhere(f'partner{number}')}</span>" for number in range(21)]
        notes = [f"<p><em>{self._say(8)}</em></p>" for _ in range(6)]
        slots = [_box("slot", [_box("inner", [self._picture(), "<i></i>" * 2])]) for _ in range(24)]
        forbidden = _link("/staff/", "员工")
        return _box("footer", [*partners, forbidden, *notes, *slots, "<p>示例日报版权所有</p>"])

    def _assets(self) -> str:
        """Inline styles, scripts and data are most of a real page's bytes."""
        styles = "".join(
            f".box-{number} .item a:hover {{ margin: 0 {number % 20}px; color: #333; }}\n"
            for number in range(600)
        )
        slots = [
            {"slot": f"{self._random.getrandbits(192):x}", "title": self._say(2), "lazy": True}
            | {"image": "https://images.invalid/upload/2025/03/thumbnail.jpg", "target": "_blank"}
            for _ in range(320)
        ]
        data = json.dumps(slots, ensure_ascii=False, indent=1)
        return f"<style>{styles}</style><script>var slots = {data};</script>"

    def _elsewhere(self, name: str) -> str:
        return _link(f"https://{name}.portal.invalid/", self._say(1))

    def _picture(self) -> str:
        return f'<img src="/images/{self._random.getrandbits(64):x}.jpg" width="120" height="90">'

    def _say(self, words: int) -> str:
        return "".join(self._random.choices(self._words, cum_weights=self._zipf, k=words))


def _list_path(section: str, number: int) -> str:
    return f"/{section}/index_{number + 1}.html" if number else f"/{section}/"


def _box(name: str, parts: Iterable[str]) -> str:
    return f'<div class="{name}">{_INDENT}{_INDENT.join(parts)}{_INDENT}</div>'


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'{_INDENT}<li>{item}</li>' for item in items)}{_INDENT}</ul>"


def _link(address: str, label: str) -> str:
    return f'<a href="{address}" target="_blank">{label}</a>'
