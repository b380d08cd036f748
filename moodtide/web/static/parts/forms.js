// Fields, buttons and dialogs, from Bootstrap's components.

import { onAddress } from "../core/address.js";
import { ApiError } from "../core/api.js";
import { el, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { languageOf } from "../core/text.js";
import { isLinked } from "../core/token.js";
import { icon, problem } from "./parts.js";

export function field(label, control, help) {
  return el("div.field", { "data-key": control.name },
    el("label", null, el("span.form-label", null, label), control),
    help && el("p.form-text", null, help),
  );
}

export const input = (name, attributes) => el("input.form-control", { name, autocomplete: "off", ...attributes });

/** `choices` are `[value, label, disabled]`. */
export function select(name, current, choices, attributes) {
  return el("select.form-select", { name, ...attributes },
    choices.map(([value, text, disabled]) =>
      el("option", { value, disabled, selected: value === current, lang: languageOf(text) }, text),
    ),
  );
}

export function checkbox(name, label, attributes) {
  return el("label.form-check", { "data-key": `${name} ${attributes?.value}` },
    el("input.form-check-input", { type: "checkbox", name, ...attributes }),
    el("span.form-check-label", null, label),
  );
}

/** `look` is "primary", "plain", "danger", or "quiet" for an icon alone. With no `onclick`, it submits its form. */
export function button(label, { look = "plain", symbol, ...attributes } = {}) {
  return el(`button.btn.btn-${look}`, { type: attributes.onclick ? "button" : "submit", ...attributes }, symbol && icon(symbol), label);
}

const working = new WeakSet();

/**
 * A handler for a click or a submit. Its control is busy meanwhile, and deaf to a second click.
 * A failure is shown in the form's `failures()`, or else in a toast.
 */
export function acting(work) {
  return async (event) => {
    const control = event.currentTarget;
    const shown = event.submitter ?? control;
    const place = control.closest("form")?.querySelector(".failures");
    if (working.has(control)) return;
    working.add(control);
    shown.ariaBusy = "true";
    place?.replaceChildren();
    try {
      await work(control, event);
    } catch (error) {
      if (!(error instanceof ApiError)) reportError(error);
      if (place?.isConnected) place.replaceChildren(refusal(error));
      else toast(refusal(error), { lasting: true });
    } finally {
      working.delete(control);
      shown.ariaBusy = null;
    }
  };
}

/** Unlike a question, an action is not tried again by the page. */
export function refusal(error) {
  const own = { 0: t.notReached, 403: isLinked() && t.signedOut }[error.status];
  return own ? el("p.problem", null, own) : problem(error);
}

export const failures = () => el("div.failures", { role: "alert", "data-own": true });

// They were about another watch, or in another language.
onAddress(() => document.querySelectorAll(".failures").forEach((place) => place.replaceChildren()));

export function toast(content, { lasting = false } = {}) {
  const element = el("div.toast", { role: lasting ? "alert" : "status" },
    el("div.toast-body", null, content),
    el("button.btn-close", { "data-bs-dismiss": "toast", "aria-label": t.close }),
  );
  document.getElementById("toasts").append(element);
  element.addEventListener("hidden.bs.toast", () => element.remove());
  new bootstrap.Toast(element, { autohide: !lasting }).show();
}

export function confirmRemoval(title, help, submit) {
  return dialog({ title, body: el("p", null, help), action: t.remove, look: "danger", submit });
}

/**
 * Asks in a dialog. `submit(form)` runs when the reader agrees, and the dialog stays open if that
 * fails. Resolves to whether it was done.
 */
export function dialog({ title, body, action, look = "primary", submit = () => {}, isWide = false }) {
  const opener = document.activeElement;
  const element = el("div.modal", { tabindex: -1, "aria-labelledby": "dialog-title" });
  let isDone = false;
  const onsubmit = acting(async (form) => {
    await submit(form);
    isDone = true;
    modal.hide();
  });
  patch(element,
    el(`div.modal-dialog.modal-dialog-centered.modal-dialog-scrollable${isWide ? ".modal-lg" : ""}`, null,
      el("form.modal-content", { onsubmit },
        el("div.modal-header", null, el("h2.modal-title", { id: "dialog-title" }, title)),
        el("div.modal-body.stack", null, body, failures()),
        el("div.modal-footer", null, button(t.cancel, { onclick: () => modal.hide() }), button(action, { look })),
      ),
    ),
  );
  document.body.append(element);
  // A stray click must not lose what was typed.
  const modal = new bootstrap.Modal(element, { backdrop: element.querySelector("input") ? "static" : true });
  const close = () => modal.hide();
  addEventListener("popstate", close);
  element.addEventListener("shown.bs.modal", () => element.querySelector("input, select, textarea, button").focus());
  modal.show();
  return new Promise((resolve) => {
    element.addEventListener("hidden.bs.modal", () => {
      removeEventListener("popstate", close);
      modal.dispose();
      element.remove();
      opener?.focus();
      resolve(isDone);
    });
  });
}
