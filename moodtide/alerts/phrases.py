"""Every phrase of an alert, in Chinese and in English."""

from schemas.settings.alerts import Language

_PHRASES = {
    "volume": ("声量", "volume"),
    "polarity": ("情感倾向", "polarity"),
    "joy": ("喜悦", "joy"),
    "anger": ("愤怒", "anger"),
    "sadness": ("悲伤", "sadness"),
    "fear": ("恐惧", "fear"),
    "surprise": ("惊讶", "surprise"),
    "neutral": ("中性", "neutral"),
    "all": ("全部内容", "all documents"),
    "comma": ("，", ", "),
    # Titles. A bot that demands a keyword can be given "Moodtide".
    "title": ("Moodtide｜{subject}：{news}", "Moodtide | {subject}: {news}"),
    "onset peak": ("{series}开始上升", "{series} is rising"),
    "onset trough": ("{series}开始下降", "{series} is falling"),
    "turn peak": ("{series}出现高峰（已确认）", "{series} peaked (confirmed)"),
    "turn trough": ("{series}出现低谷（已确认）", "{series} dipped (confirmed)"),
    "threshold peak": ("{series}高于 {level}", "{series} is above {level}"),
    "threshold trough": ("{series}低于 {level}", "{series} is below {level}"),
    "story": ("新事件", "new event"),
    "grown": ("事件明显扩大", "an event has grown much larger"),
    "named": ("{title}｜{headline}", "{title} | {headline}"),
    "paused": ("采集已暂停", "collection has paused"),
    "quiet": ("没有新内容", "nothing is coming in"),
    "stopped": ("采集已停止", "collection has stopped"),
    "every source": ("所有来源", "every source"),
    "source": ("来源 {name}", "source {name}"),
    "test": ("测试消息", "test alert"),
    # Bodies.
    "tested": ("这个预警渠道可以正常使用。", "This route works."),
    "figure": (
        "{when} {series} {value}，平时 {usual}",
        "{when}: {series} {value}, usually {usual}",
    ),
    "reading": ("{when} {series} {value}", "{when}: {series} {value}"),
    "documents": ("{count} 条", "{count} documents"),
    "an hour": ("{count} 条/小时", "{count} an hour"),
    "lasted": ("整个过程：{when}", "The episode: {when}"),
    "band": ("（可能在 {low} 至 {high} 之间）", " (likely {low} to {high})"),
    "quoted": ("“{text}”", "“{text}”"),
    "viewpoints": ("部分网民说：{labels}", "Some people say: {labels}"),
    "words": ("关键词：{words}", "Words: {words}"),
    "hashtags": ("话题：{hashtags}", "Hashtags: {hashtags}"),
    "gaps": (
        "注意：{sources} 在此期间有采集缺口，数据可能不全。",
        "Note: collection had gaps in {sources}, so documents may be missing.",
    ),
    "page": ("查看详情：", "See the page:"),
    "paused since": ("自 {since} 起没有抓到新页面。", "No page has been fetched since {since}."),
    "quiet since": (
        "自 {since} 起没有新内容，而平时这段时间是有的。请检查采集是否正常。",
        "It has brought nothing since {since}, though it usually does. Check that it still works.",
    ),
    "stopped since": (
        "自 {since} 起没有收到采集状态。请检查 scheduler、worker 和 Kafka 是否在运行。",
        "The crawl has not reported since {since}. Check the scheduler, the workers and Kafka.",
    ),
    "reason": ("原因：{reason}", "Reason: {reason}"),
    "not calm": (
        "此后的数据可能不全，数量减少不代表热度下降。",
        "Documents may be missing since, so a fall in the figures says nothing of the topic.",
    ),
    # The daily brief.
    "brief": ("Moodtide｜每日简报 {day}", "Moodtide | Daily brief, {day}"),
    "date": ("{year}{month}月{day}日", "{day} {name}{year}"),
    "year": ("{year}年", " {year}"),
    "stale": (
        "注意：{since} 之后没有新数据，以下不是最新情况。",
        "Note: nothing has come in since {since}, so what follows is out of date.",
    ),
    "covers": ("统计时段：{start} 至 {end}", "It covers {start} to {end}."),
    "nothing stored": ("所选主题还没有数据。", "Nothing is stored for these watches yet."),
    "events": ("【主要事件】", "MAIN EVENTS"),
    "no events": ("这段时间没有新的事件。", "No new event arose in this time."),
    "untitled": ("一个事件", "An event"),
    "in watch": ("（{watch}）", " ({watch})"),
    "event": (
        "{number}. {name}：{since} 起有 {voices} 个独立声音谈及，{state}。{feeling}",
        "{number}. {name}: {voices} voices since {since}, {state}.{feeling}",
    ),
    "emerging": ("刚刚出现", "and it has just emerged"),
    "growing": ("仍在升温", "and still growing"),
    "fading": ("正在回落", "now fading"),
    "over": ("讨论已停", "now over"),
    "feeling": ("最突出的情绪是{emotion}。", " The leading emotion is {emotion}."),
    "watches": ("【监测主题】", "WATCHES"),
    "level": ("· {name}：{summary}", "· {name}: {summary}"),
    "more watches": ("另有 {count} 个主题未列出。", "Watches left out for lack of room: {count}."),
    "collection": ("【采集状况】", "COLLECTION"),
    "healthy": (
        "采集正常，没有来源报告缺口。",
        "Collection was healthy. No source reported a gap.",
    ),
    "silent": (
        "没有来源报告故障，但也没有新内容，请检查各来源。",
        "No source reports a fault, but nothing is coming in. Check the sources.",
    ),
    "imported only": (
        "数据全部来自导入的文件，是否完整取决于原文件。",
        "All data comes from imported files, so it is only as complete as they are.",
    ),
    "because": ("（{reason}）", " ({reason})"),
    "is paused": ("来源 {name} 已暂停{because}。", "The source {name} has paused{because}."),
    "is quiet": (
        "来源 {name} 已较长时间没有新内容。",
        "The source {name} has been unusually quiet.",
    ),
    "is stopped": (
        "采集没有在运行，数量少不代表热度低。",
        "Collection is not running, so low figures say nothing of a topic.",
    ),
    "more sources": ("另有 {count} 个来源异常。", "More sources in trouble: {count}."),
    "incomplete": (
        "有部分内容尚未处理或无法解析，未计入统计。",
        "Some of what came in is not processed yet or cannot be read, and is not counted.",
    ),
}


def phrase(language: Language, key: str, /, **values: object) -> str:
    chinese, english = _PHRASES[key]
    return (chinese if language == "zh" else english).format(**values)
