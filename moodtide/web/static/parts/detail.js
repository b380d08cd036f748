// The panel beside a screen that shows whatever was clicked. On a narrow screen it covers the page.

import { go, isOpen, readState } from "../core/address.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { Panel } from "../core/panel.js";
import { said } from "../core/text.js";
import { heading, icon } from "./parts.js";

const subject = ({ turn, bucket, state }) =>
  JSON.stringify([turn, state.event, state.word ?? [bucket, state.q, state.viewpoint, state.show, state.during]]);

/**
 * `partOf(view)` picks what it shows: a panel's part with a `title(view)` for its head, and maybe an
 * `action(view)`. `closed(state)` is the address with nothing open, and `whose(view)` names the subject.
 */
export class Detail {
  search = el("div", { id: "search" });
  #section = el("section", { id: "detail" });
  element = el("div", { id: "side" }, this.search, this.#section);
  #panel;
  #shown = null;
  #opener = null;

  constructor({ partOf, closed, whose = () => "" }) {
    this.#panel = new Panel(this.#section, {
      subject,
      head: (view) => [
        heading(partOf(view).title(view)),
        partOf(view).action?.(view),
        isOpen(view.state) && el("span.note.whose", null, said(whose(view))),
        isOpen(view.state) && el("a.close", { href: closed(view.state), "aria-label": t.close, title: t.close }, icon("x-lg")),
      ],
      load: (view, early) => partOf(view).load(view, early),
      body: (data, view) => partOf(view).body(data, view),
      isBeingRead: () => isBeingRead(this.#section),
    });
    document.addEventListener("keydown", (event) => this.element.checkVisibility() && this.#press(event, closed));
  }

  show(view, chosen) {
    this.#panel.show(view);
    this.#follow(view, chosen);
  }

  refresh(view) {
    this.#panel.refresh(view);
  }

  /** Takes the reader to what they opened, and back to where they were when they close it. */
  #follow(view, chosen) {
    const [before, section] = [this.#shown, this.#section];
    this.#shown = isOpen(view.state) ? JSON.stringify([subject(view), view.state.event && [view.filters, view.state.emotion]]) : null;
    if (this.#shown === before) return;
    section.scrollTop = 0;
    const isInside = section.contains(document.activeElement);
    if (this.#shown && chosen) {
      if (!isInside) this.#opener = document.activeElement;
      section.querySelector("h2").focus({ preventScroll: true });
      const { top } = section.getBoundingClientRect();
      if (top < 0 || top > innerHeight / 2) this.element.scrollIntoView();
    } else if (!this.#shown && isInside && this.#opener?.isConnected) {
      this.#opener.focus();
    }
  }

  #press(event, closed) {
    const { key, target } = event;
    if (event.isComposing || target.closest("input, select, textarea, .modal, .offcanvas-lg.show")) return;
    if (key === "Escape" && isOpen(readState())) go(closed(readState()));
    if (key === "/" && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      this.search.querySelector("input").focus();
    }
  }
}

function isBeingRead(section) {
  const selection = getSelection();
  return (
    section.scrollTop > 0 ||
    section.getBoundingClientRect().top < 0 ||
    section.matches(":hover") ||
    section.querySelector(".body").contains(document.activeElement) ||
    (!selection.isCollapsed && section.contains(selection.anchorNode))
  );
}
