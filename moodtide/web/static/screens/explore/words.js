import { counted } from "../../core/en.js";
import { wordsIn } from "../../core/language.js";

const listed = (items) => items.map((item, place) => [place ? (place < items.length - 1 ? ", " : " and ") : "", item]);

export const w = wordsIn({
  en: {
    purpose: "What happened in a watch, how people felt, and when that turned.",
    editWatch: "Edit the watch",
    searchPosts: "Search the posts of this range",
    seeSources: "Sources →",
    gapsTitle: "Gaps in collection",
    storyFacts: (number, time) => `${counted(number, "post")} · peak at ${time}`,

    // Events
    ofWholeWatch: "In the whole watch, unfiltered",
    noEvent: "No event",
    noEventHelp: "No subject or emotion rose suddenly in this range.",
    seeViewpoints: "See what people are saying",
    leadSentence: (since, voices, says, asks) => [
      `Since ${since}, `, voices, " have spoken of this",
      says.length > 0 && [", most often saying ", says],
      asks.length > 0 && [says.length ? ", and asking " : ", asking ", listed(asks)],
      ".",
    ],
    wholeStory: "The whole story →",
    events: "Events",
    otherEvents: "Other events",
    eventsOrder: "Emerging and growing events come first, and then the largest.",
    partOfEvent: "Part of the event ",

    // Viewpoints
    viewpoints: "Viewpoints",
    readAs: { viewpoints: "Sum up as viewpoints", posts: "Show the posts" },

    // The mood and the data
    moodNow: "Mood now",
    moodLatest: "Latest mood",
    moodAtEnd: "Mood at the end of the range",
    corrected: (labels) => `The shares of this watch are corrected by ${labels} labels.`,
    noneScored: "No post here has an emotion. Only Chinese text is scored.",
    noOneStory: "No single event accounts for this turn.",
    silenceHasNoWords: "A fall in volume leaves no words to explain it.",
    completeness: "Is the data complete?",
    missingData: "Missing data",
    missingSince: (source, time) => [source, ` may have missed posts since ${time}. A quiet chart is no sign of calm.`],
    notCollecting: "Not collecting",
    notCollectingSince: (time) => `Collection last reported at ${time}. A quiet chart is no sign of calm.`,
    gapCount: (number) => counted(number, "gap"),
    gapsHelp: "Posts may be missing where the chart is hatched.",
    notProcessing: "Not processing",
    notProcessingHelp: "Processing has stopped, so new pages are waiting to be counted.",
    catchingUp: "Catching up",
    pagesWait: (number) => `${counted(number, "page")} fetched and not yet counted.`,
    mayLack: "May be incomplete",
    noGaps: "No known gaps",
    sourcesRead: (number) => `Your ${counted(number, "source")} reported none in this range.`,
    importedOnly: "These posts were imported, so they are only as complete as your files.",

    // The chart
    chart: "Mood over time. Arrow keys move, and Enter opens the posts of that time.",
    chartHint: "Click an event, a turning point, or any time for its posts. Drag to zoom.",
    singleOut: "Single out an emotion",
    documentsRun: (span) => `The watch has posts for ${span}.`,
    showEverything: "Show them all",

    // Turning points
    turningPoints: "Turning points",
    noTurnsHelp: "None in this range. A turn needs about 20 posts around it, so in a small watch set the interval to a day.",
    unsettled: "may not be over",
    unsettledHelp: "Too little data follows this episode yet to say where it ends.",
    turnAt: (time) => `The turn of ${time}`,
    noEpisode: "There is no turning point here. Late data may have moved it.",
    postsOfThen: "Show the posts of that time",
    shareOfTurn: (share, series, kind) => `Behind ${share} of the ${kind === "peak" ? "rise" : "fall"} in ${series.toLowerCase()}`,
    typicalCues: "Typical words for each emotion",
    phases: { before: "Before", during: "During", after: "After" },
    relatedCount: (number) => counted(number, "related post"),
    noBackground: "No earlier day is stored to compare with, so lasting words may pass for new ones.",

    // Words
    words: "Words",
    lists: { rising: "Rising", top: "Top", hashtags: "Hashtags", stories: "Word groups" },
    listHelp: {
      rising: "Posts with each word, fastest rising first",
      top: "Posts with each word",
      hashtags: "Posts with each hashtag",
      stories: "Words that rise together",
    },
    lastDayOfData: "Latest 24 hours",
    noWords: "Nothing stands out in this range.",
    wordChart: "The word over time. Arrow keys move, and Enter opens the posts of that time.",
    wordUnused: "No post of this range has this word.",
    documentCount: (number) => counted(number, "post"),
    shareOfAll: "Share",
    companions: "Often with",
    newestPosts: "Newest posts",

    // Gaps
    since: (time) => `since ${time}`,
    gapsInRange: (shown, all) => `Posts may be missing at these times${shown < all ? `, the latest ${shown} of ${all}` : ""}.`,
    gapColumns: ["Source", "When", "Why"],
  },
  zh: {
    purpose: "一个主题里发生了什么，大家的情绪如何，何时出现转折。",
    editWatch: "编辑主题",
    searchPosts: "搜索此范围内的帖子",
    seeSources: "查看来源 →",
    gapsTitle: "采集缺口",
    storyFacts: (number, time) => `${number} 条 · 高峰在 ${time}`,

    // Events
    ofWholeWatch: "取自整个主题，未经筛选",
    noEvent: "没有事件",
    noEventHelp: "此范围内没有突然爆发的话题或情绪。",
    seeViewpoints: "看看大家在说什么",
    leadSentence: (since, voices, says, asks) => [
      `自 ${since} 起，已有 `, voices, "谈及此事",
      says.length > 0 && ["，说得最多的是", says],
      asks.length > 0 && ["，提出的诉求有", asks.map((one, place) => [place ? "、" : "", one])],
      "。",
    ],
    wholeStory: "来龙去脉 →",
    events: "事件",
    otherEvents: "其他事件",
    eventsOrder: "刚出现和仍在升温的事件在前，其余按规模排序。",
    partOfEvent: "所属事件：",

    // Viewpoints
    viewpoints: "观点",
    readAs: { viewpoints: "归纳为观点", posts: "查看帖子" },

    // The mood and the data
    moodNow: "当前情绪",
    moodLatest: "最近的情绪",
    moodAtEnd: "所选范围末尾的情绪",
    corrected: (labels) => `此主题的占比已按 ${labels} 条标注校正。`,
    noneScored: "这些内容没有情绪评分：只有中文会被评分。",
    noOneStory: "没有哪一个事件能单独解释这个拐点。",
    silenceHasNoWords: "声量下降无法用词语来解释。",
    completeness: "数据是否完整",
    missingData: "数据缺失",
    missingSince: (source, time) => [source, ` 自 ${time} 起可能漏采。曲线平稳不代表舆情平息。`],
    notCollecting: "采集已停止",
    notCollectingSince: (time) => `采集程序最后一次报告是在 ${time}。曲线平稳不代表舆情平息。`,
    gapCount: (number) => `${number} 处缺口`,
    gapsHelp: "图中斜线区域可能漏采了帖子。",
    notProcessing: "处理已停止",
    notProcessingHelp: "处理程序没有运行，新页面正在积压。",
    catchingUp: "正在处理积压",
    pagesWait: (number) => `${number} 个页面已抓取，尚未计入。`,
    mayLack: "可能不完整",
    noGaps: "未发现缺口",
    sourcesRead: (number) => `${number} 个来源在此范围内均未报告缺口。`,
    importedOnly: "只有导入的数据，是否完整取决于原文件。",

    // The chart
    chart: "情绪走势。用方向键移动，按回车查看该时段的帖子。",
    chartHint: "点击事件或拐点查看详情，点击其他位置查看当时的帖子，拖动可放大。",
    singleOut: "突出显示一种情绪",
    documentsRun: (span) => `该主题的数据范围是 ${span}。`,
    showEverything: "查看全部",

    // Turning points
    turningPoints: "拐点",
    noTurnsHelp: "此范围内没有拐点。判定拐点需要前后约 20 条内容，数据较少时可改为按天查看。",
    unsettled: "可能尚未结束",
    unsettledHelp: "之后的数据还不够，无法判断这段波动何时结束。",
    turnAt: (time) => `${time} 的拐点`,
    noEpisode: "这个时间没有拐点，迟到的数据可能改变了它的位置。",
    postsOfThen: "查看当时的帖子",
    shareOfTurn: (share, series, kind) => `${series}${kind === "peak" ? "上升" : "下降"}的 ${share} 来自`,
    typicalCues: "各情绪的典型用词",
    phases: { before: "之前", during: "期间", after: "之后" },
    relatedCount: (number) => `${number} 条相关内容`,
    noBackground: "没有更早的数据可供对比，常见词可能被当成新词。",

    // Words
    words: "热词",
    lists: { rising: "飙升", top: "最热", hashtags: "话题", stories: "词群" },
    listHelp: {
      rising: "按相对前几天的涨幅排序，数字为条数",
      top: "数字为条数",
      hashtags: "数字为条数",
      stories: "一同升温的词",
    },
    lastDayOfData: "最近 24 小时",
    noWords: "此范围内没有突出的内容。",
    wordChart: "该词的走势。用方向键移动，按回车查看该时段的帖子。",
    wordUnused: "此范围内没有内容用到这个词。",
    documentCount: (number) => `${number} 条`,
    shareOfAll: "占比",
    companions: "常一起出现",
    newestPosts: "最新帖子",

    // Gaps
    since: (time) => `${time} 至今`,
    gapsInRange: (shown, all) => `以下时段可能漏采了帖子${shown < all ? `（共 ${all} 处，显示最近 ${shown} 处）` : ""}`,
    gapColumns: ["来源", "时间", "原因"],
  },
});
