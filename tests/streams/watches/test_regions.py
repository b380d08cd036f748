"""The spellings of regions: those that platforms state, and those that a person types."""

import pytest

from schemas.errors import InputError
from streams.store.generations import Catalogue
from streams.watches.regions import by_number, in_regions, number_sql, region_named

STATED = {
    "广东": ("广东", "发布于 广东", "IP属地：广东", "ip属地: 广东", "来自广东",
           "广东省", "广东 深圳", "中国 广东省深圳市",
           "發佈於\u3000廣東", "From Guangdong"),
    "北京": ("北京市", "北京 海淀区", "\u00a0北京"),
    "内蒙古": ("内蒙古自治区", "IP归属地：内蒙古"),
    "广西": ("广西壮族自治区",),
    "新疆": ("新疆维吾尔自治区 乌鲁木齐",),
    "香港": ("中国香港", "香港特别行政区", "Hong Kong, China"),
    "澳门": ("发布于 中国澳门", "Macau"),
    "台湾": ("中国台湾", "台灣"),
    "山西": ("Shanxi",),
    "陕西": ("Shaanxi",),
    "蒙古": ("蒙古国",),
    "美国": ("发布于 美国", "海外 美国", "United States"),
    "印度尼西亚": ("印度尼西亚",),
    "刚果（金）": ("刚果(金)",),
    "海外": ("海外", "海外 其他"),
    None: ("", "其他", "未知", "中国", "IP属地：", "深圳", "Indiana", "我在广东", "' OR 1 --"),
}  # fmt: skip


@pytest.fixture(scope="module")
def select(shared_clickhouse):
    database = Catalogue(shared_clickhouse).database.server.database("system")

    def select(sql, stated):
        query = f"SELECT arrayJoin({{stated:Array(String)}}) AS region, {sql}"
        return dict(map(tuple, database.rows(query, stated=stated)))

    return select


def test_the_engine_reads_what_platforms_state(select):
    names = {number: one.name for number, one in by_number().items()}
    expected = {stated: name for name, some in STATED.items() for stated in some}
    expected |= {typed: one.name for one in by_number().values() for typed in one[1:3]}
    found = select(number_sql(), list(expected))
    assert {stated: names.get(number) for stated, number in found.items()} == expected


def test_abroad_is_every_country_and_no_part_of_china(select):
    found = select(in_regions(["海外", "北京"]), ["日本", "海外", "北京市", "中国台湾", "广东", ""])
    assert [stated for stated, held in found.items() if held] == ["日本", "海外", "北京市"]


def test_a_region_does_not_select_one_whose_name_begins_with_its_own(select):
    stated = ["印度", "印度尼西亚", "海外 印度"]
    assert select(in_regions(["印度"]), stated) == dict(zip(stated, (1, 0, 1), strict=True))


def test_every_region_can_be_typed_in_either_language():
    assert sum(not one.abroad for one in by_number().values()) == 34
    for one in by_number().values():
        assert region_named(one.name) == region_named(one.english.upper()) == one
    typed = ("广东省", " guangdong  province", "廣東", "IP属地：广东", "中国广东")
    assert {region_named(one).name for one in typed} == {"广东"}


@pytest.mark.parametrize("typed", ["Guandong", "广东 深圳", "广东,广西"])
def test_a_near_miss_is_refused_with_a_guess(typed):
    with pytest.raises(InputError, match=r"Did you mean 广东 \(Guangdong\).*北京, 天津"):
        region_named(typed)
