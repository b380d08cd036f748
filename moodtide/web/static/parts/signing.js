// Asks for a token: one to read, where the server demands it, or one to change the project.

import { ApiError, askRights, changed } from "../core/api.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { forgetTokens, isLinked, isTyped, keepToken, tokenIn } from "../core/token.js";
import { button, dialog, field, input } from "./forms.js";
import { emblem, notice } from "./parts.js";

// A header can carry nothing but ASCII.
const tokenField = (label) =>
  field(label, input("token", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "current-password" }));

export function tokenForm() {
  const onsubmit = ({ target }) => {
    keepToken(target.elements.token.value);
    target.reset();
    changed();
  };
  return el("form.gate", { id: "token", onsubmit },
    emblem("lock"),
    el("h2", null, t.tokenTitle),
    el("p.note", null, t.tokenHelp),
    tokenField(t.token),
    isTyped() && el("p.problem", null, t.tokenRefused),
    button(t.open, { look: "primary" }),
  );
}

export function signIn() {
  return dialog({
    title: t.signIn, action: t.signIn,
    body: [el("p", null, t.signInHelp), tokenField(t.linkOrToken)],
    async submit({ elements: { token } }) {
      if (!(await askRights(tokenIn(token.value)))) throw new ApiError(400, t.cannotChange);
      keepToken(token.value);
      await changed();
    },
  });
}

export function signOut() {
  forgetTokens();
  location.reload();
}

/** Stands in for the controls that need the right to change the project. */
export function readOnlyNote({ mayChange }) {
  const why = isLinked() ? t.signedOut : t.readOnly;
  return !mayChange && notice("info", why, { symbol: "lock-fill", "data-key": "read-only", actions: button(t.signIn, { onclick: signIn }) });
}
