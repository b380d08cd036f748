// The types of route, and the kinds of alert.

import { emblem } from "../../parts/parts.js";

/** Those that the page can add. */
export const TYPES = Object.assign(Object.create(null), {
  wecom: { symbol: "wechat", example: "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…" },
  dingtalk: { symbol: "chat-dots-fill", example: "https://oapi.dingtalk.com/robot/send?access_token=…", signs: true },
  feishu: { symbol: "send-fill", example: "https://open.feishu.cn/open-apis/bot/v2/hook/…", signs: true },
  mail: { symbol: "envelope-fill" },
  webhook: { symbol: "braces", example: "https://…", signs: true },
});

export const KINDS = ["onset", "turn", "threshold", "story", "source"];

export const typeMark = (type) => emblem(TYPES[type]?.symbol ?? "broadcast", { "data-type": type });
