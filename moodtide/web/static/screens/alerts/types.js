// The types of route, and the kinds of alert.

import { el } from "../../core/dom.js";
import { icon } from "../../parts/parts.js";

/** Those that the page can add. */
export const TYPES = Object.assign(Object.create(null), {
  wecom: { symbol: "wechat", example: "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…" },
  dingtalk: { symbol: "chat-dots-fill", example: "https://oapi.dingtalk.com/robot/send?access_token=…", signs: true },
  feishu: { symbol: "send-fill", example: "https://open.feishu.cn/open-apis/bot/v2/hook/…", signs: true },
  mail: { symbol: "envelope-fill" },
  webhook: { symbol: "braces", example: "https://…", signs: true },
});

export const KINDS = ["onset", "turn", "threshold", "story", "source"];

export const typeMark = (type) => el("span.type-mark", { "data-type": type }, icon(TYPES[type]?.symbol ?? "broadcast"));
