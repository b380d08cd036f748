// Where each province's tile lies: roughly as on a map, which this is not. No border is drawn.

const ROWS = [
  [6, "黑龙江 HL Heilongjiang"],
  [3, "内蒙古 NM Inner Mongolia", "北京 BJ Beijing", "辽宁 LN Liaoning", "吉林 JL Jilin"],
  [0, "新疆 XJ Xinjiang", "甘肃 GS Gansu", "宁夏 NX Ningxia", "山西 SX Shanxi", "河北 HE Hebei", "天津 TJ Tianjin"],
  [0, "西藏 XZ Tibet", "青海 QH Qinghai", "陕西 SN Shaanxi", "河南 HA Henan", "山东 SD Shandong", "江苏 JS Jiangsu", "上海 SH Shanghai"],
  [1, "四川 SC Sichuan", "重庆 CQ Chongqing", "湖北 HB Hubei", "安徽 AH Anhui", "浙江 ZJ Zhejiang"],
  [1, "云南 YN Yunnan", "贵州 GZ Guizhou", "湖南 HN Hunan", "江西 JX Jiangxi", "福建 FJ Fujian", "台湾 TW Taiwan"],
  [2, "广西 GX Guangxi", "广东 GD Guangdong", "香港 HK Hong Kong"],
  [2, "海南 HI Hainan", "澳门 MO Macao"],
];

export const [ACROSS, DOWN] = [7, ROWS.length];

/** `region` and `english` are the query's names. A narrow tile has the `code` for its English one. */
export const PLACES = ROWS.flatMap(([first, ...tiles], y) =>
  tiles.map((tile, step) => {
    const [region, code, ...english] = tile.split(" ");
    return { region, code, english: english.join(" "), x: first + step, y };
  }),
);

/** The nearest place that lies that way, and of those the one most in line. */
export function neighbour(from, [right, down]) {
  const along = ({ x, y }) => (x - from.x) * right + (y - from.y) * down;
  const aside = ({ x, y }) => Math.abs((x - from.x) * down + (y - from.y) * right);
  const cost = (place) => along(place) + 2 * aside(place);
  return PLACES.filter((place) => along(place) > 0).sort((a, b) => cost(a) - cost(b))[0] ?? from;
}
