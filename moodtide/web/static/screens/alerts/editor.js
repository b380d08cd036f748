// The form for one route, beside a preview of its daily brief. A stored secret never comes here.

import { go, screenHref } from "../../core/address.js";
import { call, changed } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { acting, button, checkbox, failures, field, input, select, toast } from "../../parts/forms.js";
import { heading, icon } from "../../parts/parts.js";
import { preview } from "./brief.js";
import { outcome } from "./outcome.js";
import { watchLabel } from "./routes.js";
import { KINDS, TYPES, typeMark } from "./types.js";
import { w } from "./words.js";

const USUAL_TIME = "08:30";
const PORTS = { tls: 465, starttls: 587, none: 25 };

/** So that a list that is left alone is not written again. */
const inOrderOf = (old, chosen) => [...new Set([...old.filter((one) => chosen.includes(one)), ...chosen])];

export function editor(key, { choices: saved, secrets, isNew }, zone) {
  const { type } = saved;
  const brief = preview();
  const form = el("form.stack", { oninput: () => ((tested = null), draw()), onsubmit: acting(save) });
  const side = el("section.side.stack");
  const element = el("div.columns", { "data-key": key, "data-own": true }, form, side);
  let watches, has_thresholds;
  let tested = null;

  /** What the form says now. Before it is drawn, what was saved. */
  function read() {
    if (!form.firstChild) return { route: { events: KINDS, ...saved } };
    const data = new FormData(form);
    const text = (name) => data.get(name)?.trim() ?? "";
    const kinds = data.getAll("events");
    // Its box is not offered while the file sets no threshold, and it must not go unseen.
    if (!has_thresholds && kinds.length && (saved.events ?? KINDS).includes("threshold")) kinds.push("threshold");
    const mailbox = type === "mail" && {
      server: text("server"), port: Number(text("port")), security: text("security"), user: text("user"),
      sender: text("sender"), to: text("to").split(/[\s,;，；、]+/).filter(Boolean),
    };
    return {
      route: {
        name: text("name"), type, ...mailbox, language: text("language"),
        watches: inOrderOf(saved.watches, data.getAll("watches")), events: inOrderOf(saved.events ?? KINDS, kinds),
        brief_at: data.has("briefs") ? text("brief_at") : "",
      },
      was: isNew ? "" : saved.name,
      secrets: { url: text("url"), secret: text("secret"), password: text("password") },
      unsigned: data.has("unsigned"),
    };
  }

  const isOn = (name, atFirst) => (form.firstChild ? new FormData(form).has(name) : Boolean(atFirst));

  async function save() {
    await call("alerts/save", read());
    toast(w.saved);
    if (form.isConnected) go(screenHref("alerts"));
    await changed();
  }

  const test = acting(async () => {
    tested = null;
    draw();
    if (!form.reportValidity()) return;
    const tried = read();
    const reply = await call("alerts/test", tried);
    if (JSON.stringify(tried) === JSON.stringify(read())) tested = reply;
    draw();
  });

  function secretField(name, label, help, { isNeeded, example } = {}) {
    const isKept = secrets[name] && secrets[name] !== "missing";
    const control = input(name, {
      type: name === "url" ? "url" : "password", autocomplete: name === "url" ? "off" : "new-password", spellcheck: "false",
      required: isNeeded && !isKept, placeholder: isKept ? w.keptHint : example,
    });
    return field([label, isKept && el("span.kept", null, icon("lock-fill"), w.kept)], control, help);
  }

  function address() {
    if (!TYPES[type]) return el("p.note", null, w.addressInFile);
    const { example, signs } = TYPES[type];
    return [
      secretField("url", type === "webhook" ? w.url : w.botUrl, w.where[type], { isNeeded: true, example }),
      signs && secretField("secret", w.signingKey, w.whereKey[type]),
      secrets.secret && checkbox("unsigned", w.dropKey),
    ];
  }

  function mailbox({ security, user }) {
    const plain = (name, attributes) => input(name, { value: saved[name] || null, spellcheck: "false", ...attributes });
    return [
      el("div.server", null,
        field(w.server, plain("server", { required: true, placeholder: "smtp.example.com" })),
        field(w.security, select("security", saved.security, Object.entries(w.securities))),
        field(w.port, plain("port", { type: "number", min: 1, max: 65535, placeholder: PORTS[security] })),
        el("p.form-text", null, w.where.mail),
      ),
      el("div.pair", null,
        field(w.user, plain("user", { placeholder: "name@example.com" }), w.userHelp),
        secretField("password", w.password, w.passwordHelp, { isNeeded: Boolean(user) }),
      ),
      el("div.pair", { "data-key": "addresses" },
        field(w.to, plain("to", { value: saved.to.join(", "), required: true }), w.toHelp),
        field(w.sender, plain("sender"), w.senderHelp),
      ),
    ];
  }

  const choice = (name, value, label, checked) => checkbox(name, label, { value, checked });

  function draw() {
    const { route } = read();
    const hasBrief = isOn("briefs", saved.brief_at);
    const offered = KINDS.filter((kind) => kind !== "threshold" || has_thresholds);
    patch(form,
      el("section.stack", { "data-key": "where" },
        el("div.route-head", null, typeMark(type), heading(w.whereTo)),
        el("div.pair", null,
          field(w.name, input("name", { value: saved.name, required: true, maxlength: 100 })),
          field(w.language, select("language", saved.language, Object.entries(w.languages))),
        ),
        type === "mail" ? mailbox(route) : address(),
      ),
      el("section.stack", { "data-key": "what" },
        heading(w.whatTo),
        el("fieldset", null,
          el("legend.form-label", null, w.watches),
          el("div.watch-choices", null,
            [...new Set([...watches, "all", ...saved.watches])].map((name) => choice("watches", name, watchLabel(name), saved.watches.includes(name))),
          ),
          el("p.form-text", null, watches.length ? w.watchesHelp : w.noWatchesHelp),
        ),
        el("fieldset", null,
          el("legend.form-label", null, w.toldOf),
          el("div.pair", null,
            offered.map((kind) => {
              const [title, help] = w.kinds[kind];
              return choice("events", kind, [title, el("span.note", null, help)], (saved.events ?? KINDS).includes(kind));
            }),
          ),
        ),
        el("fieldset", null,
          el("legend.form-label", null, w.brief),
          el("div.timing", null,
            choice("briefs", "on", w.sendBrief, Boolean(saved.brief_at)),
            input("brief_at", {
              type: "time", value: (saved.brief_at || USUAL_TIME).padStart(5, "0"), required: true, disabled: !hasBrief, "aria-label": w.briefTime,
            }),
          ),
          el("p.form-text", null, w.briefHelp(zone)),
        ),
      ),
      el("div.foot.stack", null,
        el("div.verdicts", { role: "status" }, tested && outcome(type, tested)),
        failures(),
        el("div.actions", null,
          button(t.save, { look: "primary" }),
          button(w.test, { symbol: "send", onclick: test }),
          el("a.btn.btn-plain", { href: screenHref("alerts") }, t.cancel),
        ),
      ),
    );
    patch(side, el("div", null, heading(w.preview), el("p.note", null, hasBrief ? w.previewHelp : w.previewOff)), brief.element);
    brief.show(route);
  }

  return {
    draw(overview) {
      ({ watches, has_thresholds } = overview);
      draw();
      return element;
    },
  };
}
