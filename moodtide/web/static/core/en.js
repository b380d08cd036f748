// The page's words in English. zh.js has the same keys.

export const counted = (number, noun) => `${number} ${noun}${String(number) === "1" ? "" : "s"}`;

export default {
  language: "en",
  tag: "en",
  locale: "en-GB",

  // The frame
  screens: {
    today: "Today", explore: "Explore", event: "Event", compare: "Compare", regions: "Regions", reports: "Reports",
    alerts: "Alerts", watches: "Watches", files: "Files", sources: "Sources", audit: "Check the model",
  },
  menu: "Menu",
  menuGroups: { look: "Monitor", send: "Share", setUp: "Set up" },
  skip: "Skip the menu",
  themes: { auto: "System theme", light: "Light theme", dark: "Dark theme" },
  signIn: "Sign in",
  signOut: "Sign out",
  signInHelp: "Open the link that Moodtide printed when it started, or paste it here. On a shared server, enter its edit token.",
  linkOrToken: "Link or edit token",
  cannotChange: "That does not give the right to make changes. A printed link works only until Moodtide stops.",
  readOnly: "You can look, but you must sign in to make changes.",
  signedOut: "Moodtide has restarted, so you are signed out. Open the link that it printed in a new tab, then go on here.",
  screenFailed: "This screen did not load",
  reload: "Load the page again",
  cancel: "Cancel",
  save: "Save",
  edit: "Edit",
  remove: "Remove",
  addFile: "Add a file",
  newWatch: "New watch",
  loading: "Loading…",
  online: "Connected",
  offline: "Offline",
  unreachable: "The server does not answer. The page keeps trying.",
  notReached: "The server does not answer. Try again when it is back.",
  outdated: (time) => `These results are from ${time}.`,
  failed: "The request failed: ",
  noResults: "The results cannot be read",
  unreadable: (keys) => `The address has a time that cannot be read, and is ignored: ${keys}.`,
  fileWork: {
    importing: "A file is still being imported, so these figures are not complete yet.",
    undoing: "An import is being undone, so these figures may still include it.",
  },
  seeProgress: "See progress",
  withNews: "news included",
  noSuchWatch: "There is no watch named ",
  noSuchWatchHelp: "Pick one above, or make a new one.",
  noDocumentsYet: "No posts yet",
  noDocumentsYetHelp: "Add a file or a source, and its posts appear here as they arrive.",
  noMatchYetHelp: "No stored post matches this watch. Pick another one above.",
  tokenTitle: "This server needs a token",
  tokenHelp: "Ask whoever runs it. The token is kept until you close this tab.",
  token: "Token",
  tokenRefused: "The server refused that token.",
  open: "Open",
  close: "Close",
  showNewer: "Show newer results",

  // The controls
  controls: {
    watch: "Watch", last: "Range", every: "Interval", from: "From", to: "To",
    match: "With the phrase", platform: "Platform", region: "Region", kind: "Written by", level: "Posts or comments", source: "Source",
  },
  filter: "Filter",
  dropFilter: (text) => `Remove the filter ${text}`,
  named: (name, value) => `${name}: ${value}`,
  any: "All",
  levels: { posts: "Posts only", comments: "Comments only" },
  platforms: {
    weibo: "Weibo", douyin: "Douyin", xiaohongshu: "Xiaohongshu", bilibili: "Bilibili", kuaishou: "Kuaishou",
    zhihu: "Zhihu", tieba: "Tieba", news: "News sites",
  },
  everything: "All posts",
  presets: { "24h": "24 hours", "3d": "3 days", "7d": "7 days", "30d": "30 days", all: "All time" },
  custom: "Custom",
  grains: { "5m": "5 minutes", "1h": "Hour", "1d": "Day" },
  kinds: { all: "All", personal: "People", news: "News" },
  pickDates: "Pick dates…",
  datesHelp: (zone) => `Times are in ${zone}. Leave the end empty to follow new posts.`,
  endBeforeStart: "The end must come after the start.",
  apply: "Apply",
  search: "Search",

  // Events
  makeReport: "Make a report",
  voices: "Voices",
  whatHappened: "What happened",
  allEvents: "All events",
  untitled: "An event with no headline",
  lives: { emerging: "Emerging", growing: "Growing", fading: "Fading", over: "Over" },
  voiceCount: (number) => counted(number, "voice"),

  // Viewpoints
  quoted: (text) => ["“", text, "”"],
  aside: (text) => ` (${text})`,
  band: "95% band",
  aimedAt: (target) => ["about ", target],
  asks: "a request",
  leftOver: (share, number) => `Of the ${counted(number, "voice")} that were read, ${share} fit none of these.`,
  leftOverTitle: "In no viewpoint",
  noViewpoints: "No viewpoint is shared by enough people yet. Only people's own posts in Chinese count.",
  regrouped: "New posts have regrouped the viewpoints, and this one is no longer among them.",

  // The mood and the data
  moods: {
    veryPositive: "Very positive", positive: "Positive", slightlyPositive: "Slightly positive", even: "Mixed",
    slightlyNegative: "Slightly negative", negative: "Negative", veryNegative: "Very negative", unclear: "Too few to tell",
  },

  // The chart
  series: {
    volume: "Volume", polarity: "Polarity", joy: "Joy", anger: "Anger",
    sadness: "Sadness", fear: "Fear", surprise: "Surprise", neutral: "Neutral",
  },
  lanes: { polarity: "Polarity, −1 (negative) to +1 (positive)", emotions: "Share of each emotion", volume: "Posts" },
  key: { average: "Moving average, 95% band", raw: "One interval", turn: "Turning point", provisional: "Provisional", gap: "Gap in collection" },
  noChart: "The chart could not be drawn.",
  documents: "Posts",
  noDocuments: "No posts",
  movingAverage: "Moving average",
  gapIn: "Gap in ",
  nothingInRange: "No post matches this range and these filters.",

  // Turning points
  turnName: (series, kind) => `${series} ${kind === "peak" ? "peaked" : "dipped"}`,
  rates: { "5m": (text) => `${text} in 5 minutes`, "1h": (text) => `${text} an hour`, "1d": (text) => `${text} a day` },
  provisional: "provisional",
  provisionalHelp: "Too little data follows it yet, so it may still move or disappear.",

  // Words
  wholeRange: "Whole range",

  // Posts
  posts: "Posts",
  searchFor: "Search: ",
  order: "Order",
  orders: { salience: "Most telling", newest: "Newest" },
  onlyEmotion: "Only posts of one emotion",
  noPosts: "No post matches.",
  more: "Show more",
  mostShown: (number) => `These are the first ${number}. Narrow the range to see others.`,
  unscored: "Not scored",
  undated: "No date",
  cues: "Cues: ",
  counts: {
    likes: (number) => counted(number, "like"),
    comments: (number) => counted(number, "comment"),
    reposts: (number) => counted(number, "repost"),
  },
  wholeText: "Whole text",
  original: "Original ↗",
};
