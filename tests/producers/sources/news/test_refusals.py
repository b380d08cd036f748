import pytest

from producers.sources.parsed import Verdict
from tests.support.invented_pages import LISTS, TEXT, WHEN, framed
from tests.support.samples import ARTICLE_URL, fetch, only

REFUSALS = [
    (Verdict.CAPTCHA, "<title>安全验证</title><p>请拖动下方滑块完成拼图</p>"),
    (Verdict.CAPTCHA, '<form>請輸入驗證碼：<img src="/c"><input name="c"></form>'),
    (Verdict.CAPTCHA, "<h1>访问过于频繁</h1><p>请输入下图中的验证码后继续访问。</p>"),
    (Verdict.CAPTCHA, "<title>Just a moment...</title><h1>news.example</h1><p>Ray ID: 8a1</p>"),
    (Verdict.CAPTCHA, "<script>document.cookie='__jsl_clearance=1';location.reload()</script>"),
    (Verdict.CAPTCHA, '<title>青禾新闻网</title><div class="g-recaptcha"></div>'),
    (
        Verdict.CAPTCHA,
        framed("<h2>人机验证</h2><p>请完成下方验证后继续。</p>", "人机验证_青禾新闻网"),
    ),
    (Verdict.THROTTLED, "您的访问过于频繁，请稍后再试。"),
    (Verdict.THROTTLED, '{"code": 1, "message": "Too many requests"}'),
    (Verdict.THROTTLED, f"<h1>访问被拒绝</h1><div>时间：{WHEN}</div><p>您的IP：192.0.2.1</p>"),
    (Verdict.THROTTLED, framed("<p>操作太快了，请休息一下再来。</p>")),
    (
        Verdict.THROTTLED,
        "<title>提示</title><p>对不起，系统检测到您的请求过于频繁，已被暂时限制，请十分钟后再试。</p>",
    ),
    (
        Verdict.LOGIN_EXPIRED,
        '<form>用户名<input>密码<input type="password">请输入验证码<input></form>',
    ),
    (
        Verdict.LOGIN_EXPIRED,
        framed('<form>密码<input type="password"></form>', "用户登录_青禾新闻网"),
    ),
    (Verdict.LOGIN_EXPIRED, "<p>登录已过期，请重新登录。</p>"),
    (Verdict.LOGIN_EXPIRED, framed(f"<h1>新馆开放</h1><div>{WHEN}</div><p>请登录后查看全文。</p>")),
]


@pytest.mark.parametrize(("verdict", "page"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_whatever_was_asked_for_and_whatever_its_status(verdict, page):
    for layout, status in (("site_list", 200), ("site_article", 200), ("site_article", 403)):
        parsed = fetch(page, ARTICLE_URL, layout, status=status)
        assert (parsed.verdict, parsed.documents, parsed.requests) == (verdict, [], [])


@pytest.mark.parametrize(
    ("title", "byline", "text"),
    [
        ("请输入验证码", "", TEXT * 2),
        ("访问过于频繁", WHEN, "<p>抢票页面总说访问过于频繁，请稍后再试。</p>"),
        ("验证码为什么越来越难认了", "", "<p>“请输入验证码”人人都见过。</p>" + TEXT),
        ("吐槽", WHEN, "<p>请输入验证码，请输入验证码，烦死了</p>"),
        ("吐槽", WHEN, "<p>又让我请先登录，烦死了</p>"),
        (
            "新馆开放",
            WHEN,
            '<p>今天开放。</p><div class="login">请先登录<input type="password"></div>',
        ),
    ],
    ids=range(6),
)
def test_an_article_about_refusals_is_an_article(title, byline, text):
    page = f"<h1>{title}</h1><div>{byline}</div><div>{text}</div>"
    for html in (page, framed(page, f"{title}_青禾新闻网")):
        assert only(fetch(html, ARTICLE_URL, "site_article")).title == title


def test_a_list_with_a_login_box_and_such_headlines_is_a_list():
    box = '<form><p>请登录</p><input type="password"><p>请输入验证码</p></form>'
    page = framed(box + LISTS["plain"].replace("地铁", "访问过于频繁？地铁"))
    assert fetch(page, "https://news.example/", "site_list").verdict == Verdict.FINE


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        ("https://news.example/user/login.php?next=/a/1", Verdict.LOGIN_EXPIRED),
        ("https://passport.news.example/", Verdict.LOGIN_EXPIRED),
        ("https://news.example/antispider/?from=1", Verdict.CAPTCHA),
        ("https://news.example/captcha/show", Verdict.CAPTCHA),
        ("https://news.example/why-captcha-fails.html", Verdict.UNRECOGNISED),
        ("https://news.example/passport/100001.html?from=login", Verdict.UNRECOGNISED),
    ],
)
def test_where_a_redirect_leads(target, verdict):
    body = f'<title>302 Found</title><a href="{target}">Found</a>'
    assert fetch(body, target, "site_article", status=302).verdict == verdict
