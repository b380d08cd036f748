// A picture that stands alone in a slide: a title, a note, a figure and its legend.
// All text is drawn on the canvas, which reads no markup.

export const WIDTH = 1000; // of the figure
export const SCALE = 2;

const PAD = 36;
const LEGEND_LINE = 24;
const SWATCH = 26;

/**
 * A PNG blob, in the page's theme. `draw(pen)` paints the figure from (0, 0) to (`width`, `height`).
 * `legend` is `[{ label, series, shape }]`, where `series` names a colour and `shape` is one of `SHAPES`.
 */
export async function framedPicture({ title, note, legend = [], width = WIDTH, height, draw }) {
  const canvas = document.createElement("canvas");
  const pen = new Pen(canvas.getContext("2d"));
  const entries = laidOut(legend, width, pen);
  const top = PAD + (note ? 68 : 46);
  const legendTop = top + height + 24;
  const foot = legendTop + (entries.at(-1)?.y ?? 0);
  [canvas.width, canvas.height] = [width + 2 * PAD, foot + PAD - 8].map((size) => Math.ceil(SCALE * size));
  pen.context.scale(SCALE, SCALE);
  pen.box(0, 0, canvas.width, canvas.height, "card");
  pen.context.translate(PAD, 0);
  pen.text(title, 0, PAD + 10, { size: 22, weight: 600, most: width });
  if (note) pen.text(note, 0, PAD + 40, { size: 14, colour: "muted", most: width });
  for (const { label, series, shape = "dot", x, y } of entries) {
    SHAPES[shape](pen, x, legendTop + y, series);
    pen.text(label, x + SWATCH, legendTop + y, { most: width / 2 });
  }
  pen.text("Moodtide", width, foot, { size: 12, weight: 600, colour: "muted", align: "right" });
  pen.context.translate(0, top);
  await draw(pen);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

const SHAPES = {
  dot: (pen, x, y, colour) => pen.dot(x + 12, y, 5, colour),
  speck: (pen, x, y, colour) => pen.dot(x + 12, y, 2, colour),
  box: (pen, x, y, colour) => pen.box(x + 6, y - 6, 12, 12, colour, { radius: 3 }),
  line: (pen, x, y, colour) => pen.box(x, y - 1.25, 18, 2.5, colour),
  band(pen, x, y, colour) {
    pen.box(x, y - 5, 18, 10, colour, { opacity: 0.2 });
    SHAPES.line(pen, x, y, colour);
  },
  turn: (pen, x, y, colour) => pen.marker(x + 12, y, colour, true),
  provisional: (pen, x, y, colour) => pen.marker(x + 12, y, colour, false),
  gap: (pen, x, y) => pen.hatch(x, y - 6, 18, 12),
};

function laidOut(legend, width, pen) {
  let [x, y] = [0, 0];
  return legend.map((entry) => {
    const length = SWATCH + Math.min(pen.measure(entry.label), width / 2);
    if (x + length > width - 80) [x, y] = [0, y + LEGEND_LINE];
    const placed = { ...entry, x, y };
    x += length + 20;
    return placed;
  });
}

/** A colour is the name of one of the theme's, such as "anger" or "muted", or else a CSS colour. */
class Pen {
  #style = getComputedStyle(document.body);

  constructor(context) {
    this.context = context;
  }

  colour(name) {
    return this.#style.getPropertyValue(`--${name}`).trim() || name;
  }

  measure(text, { size = 13, weight = 400 } = {}) {
    this.context.font = `${weight} ${size}px ${this.#style.fontFamily}`;
    return this.context.measureText(text).width;
  }

  /** `y` is its middle. It is cut short to be at `most` so wide. */
  text(text, x, y, { colour = "ink", align = "left", most = Infinity, ...font } = {}) {
    let shown = String(text);
    const letters = [...shown].slice(0, 300);
    while (this.measure(shown, font) > most && letters.pop()) shown = `${letters.join("")}…`;
    Object.assign(this.context, { fillStyle: this.colour(colour), textAlign: align, textBaseline: "middle" });
    this.context.fillText(shown, x, y);
  }

  box(x, y, width, height, colour, { radius = 0, opacity = 1 } = {}) {
    Object.assign(this.context, { fillStyle: this.colour(colour), globalAlpha: opacity });
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
    this.context.fill();
    this.context.globalAlpha = 1;
  }

  dot(x, y, radius, colour) {
    this.box(x - radius, y - radius, 2 * radius, 2 * radius, colour, { radius });
  }

  marker(x, y, colour, isConfirmed) {
    this.dot(x, y, 7, colour);
    this.dot(x, y, 5.5, "card");
    if (isConfirmed) this.dot(x, y, 3.5, colour);
  }

  hatch(x, y, width, height) {
    const { context } = this;
    context.save();
    this.box(x, y, width, height, "hatch", { opacity: 0.09 });
    context.clip();
    context.beginPath();
    for (let at = x - height; at < x + width; at += 8) {
      context.moveTo(at, y + height);
      context.lineTo(at + height, y);
    }
    Object.assign(context, { strokeStyle: this.colour("hatch"), globalAlpha: 0.4, lineWidth: 1.25 });
    context.stroke();
    context.restore();
  }
}
