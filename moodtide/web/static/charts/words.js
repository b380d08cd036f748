import { wordsIn } from "../core/language.js";

export const w = wordsIn({
  en: {
    download: "Download",
    downloadOf: (name) => `Download: ${name}`,
    picture: "Picture (PNG)",
    data: "Data (CSV)",
    untitled: "Chart",
  },
  zh: {
    download: "下载",
    downloadOf: (name) => `下载：${name}`,
    picture: "图片（PNG）",
    data: "数据（CSV）",
    untitled: "图表",
  },
});
