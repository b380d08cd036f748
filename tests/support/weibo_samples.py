"""Invented answers of Weibo's, built from descriptions of its endpoints."""

from tests.support.samples import MID, cards, post

MOBILE, AJAX, WEB = "https://m.weibo.cn", "https://weibo.com/ajax", "https://s.weibo.com"
API, BUSINESS = "https://api.weibo.com/2", "https://c.api.weibo.com/2"
COMMENT_ID, REPLY_ID = "4381313000000001", "4381314000000002"
HOT = f"{MOBILE}/api/container/getIndex?containerid=106003type%3D25"
NO_RESULT = (
    '<div class="card-wrap"><div class="card card-no-result">抱歉，未找到相关结果。</div></div>'
)


def comment(**changes):
    return {
        "id": int(COMMENT_ID),
        "text": "同意",
        "user": {"id": 2, "screen_name": "阿青"},
        "source": "来自 浙江",
        "like_counts": 5,
    } | changes


def search_card(mid=MID, text="今天天气不错", more="", comments="评论"):
    """In the layout since 2022, where the outer post's time comes before its text."""
    return f"""<div mid="{mid}" action-type="feed_list_item" class="card-wrap"><div class="card">
      <div class="content"><a class="name" nick-name="小禾" href="//weibo.com/1">小禾</a>
      <div class="from"><a href="//weibo.com/1/x">2010年03月01日 09:05 转赞人数超过20</a>
        来自 <a href="//app.weibo.com/t">手机</a></div>
      <p class="txt" node-type="feed_list_content">
        {text} </p>{more}</div>
      <div class="card-act"><ul><!-- <li><a action-type="feed_list_favorite">收藏</a></li> -->
        <li><a action-type="feed_list_forward"><span><i class="woo-font"></i></span> 1.2万</a></li>
        <li><a action-type="feed_list_comment"><span><i></i></span> {comments}</a></li>
        <li><a action-type="feed_list_like"><button><span class="woo-like-count">7</span></button>
        </a></li></ul></div></div></div>"""


def quoted_card(text="原话", name='<a class="name" nick-name="阿青">@阿青</a>'):
    return f"""<div class="card-comment"><div node-type="feed_list_forwardContent">{name}
      <p node-type="feed_list_content">{text}</p></div>
      <p class="from"><a href="//weibo.com/2/y">2009年10月01日 08:00</a></p>
      <a action-type="feed_list_like"><span class="woo-like-count">999</span></a></div>"""


def search_page(*found, pages=1, has_next=False):
    pager = f'<ul class="s-scroll">{"<li><a>页</a></li>" * pages}</ul>'
    return "".join(found) + pager + ('<a class="next" href="#">下一页</a>' if has_next else "")


_CUT = post(isLongText=True, retweeted_status=post(), region_name="发布于 浙江")
_POSTS = [_CUT, post(id="4381312410216000", text_raw="原文", longText={"content": "全文"})]
_COMMENTS = [comment(total_number=3, comments=[comment(id=REPLY_ID)]), comment(comments=False)]
_LONG_TEXT = {"ok": 1, "data": {"longTextContent": "全<br />文", "attitudes_count": 9}}
_CURSOR = {"data": _COMMENTS, "max_id": 77, "max_id_type": 1}
_PAGE = search_page(search_card(more=quoted_card()), search_card(), pages=2, has_next=True)

# One for every endpoint, by URL.
ANSWERS = {
    f"{MOBILE}/api/container/getIndex?containerid=1076031": cards(*_POSTS, since_id=5),
    f"{MOBILE}/api/container/getIndex?containerid=1005051": {"data": {"userInfo": {"id": 1}}},
    HOT: {"ok": 1, "data": {"cards": [{"card_group": [{"desc": "七夕"}, {"desc": "台风"}]}]}},
    f"{MOBILE}/statuses/show?id={MID}": {"ok": 1, "data": _CUT},
    f"{MOBILE}/statuses/extend?id={MID}": _LONG_TEXT,
    f"{MOBILE}/comments/hotflow?id={MID}": {"ok": 1, "data": _CURSOR},
    f"{MOBILE}/comments/hotFlowChild?cid={COMMENT_ID}": {"ok": 1, **_CURSOR},
    f"{MOBILE}/api/comments/show?id={MID}": {"ok": 1, "data": {"data": _COMMENTS, "max": 2}},
    f"{MOBILE}/api/statuses/repostTimeline?id={MID}": {"data": {"data": _POSTS, "max": 2}},
    f"{AJAX}/statuses/show?id={MID}": _CUT | {"ok": 1},
    f"{AJAX}/statuses/longtext?id={MID}": _LONG_TEXT,
    f"{AJAX}/statuses/mymblog?uid=1": {"ok": 1, "data": {"list": _POSTS, "since_id": "47kp2"}},
    f"{AJAX}/statuses/buildComments?id={MID}": {"ok": 1, "data": _COMMENTS, "max_id": 77},
    f"{AJAX}/statuses/repostTimeline?id={MID}": {"ok": 1, "data": _POSTS},
    f"{AJAX}/side/hotSearch": {"data": {"realtime": [{"word": "七夕", "word_scheme": "#七夕#"}]}},
    f"{WEB}/weibo?q=x": _PAGE,
    f"{WEB}/realtime?q=x": _PAGE,
    f"{API}/statuses/home_timeline.json": {"statuses": _POSTS, "next_cursor": 1},
    f"{API}/comments/show.json?id={MID}": {"comments": _COMMENTS},
    f"{BUSINESS}/statuses/user_timeline/other.json?uid=1": {"statuses": _POSTS},
    f"{BUSINESS}/statuses/repost_timeline/biz.json?id={MID}": {"reposts": _POSTS},
}
