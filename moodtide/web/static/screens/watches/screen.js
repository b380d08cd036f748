// The watches, or the editor of one: `edit=NAME`, or for a new one `new=1` or `words=TEXT`.

import { screenHref } from "../../core/address.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { icon, screenHead } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { editor } from "./editor.js";
import { list, newWatchLink } from "./list.js";
import { w } from "./words.js";

const isEditing = ({ state }) => Boolean(state.edit || state.new || state.words);

export default function mount(element) {
  const [top, parts] = [el("div.stack"), [list(), editor()]];
  element.append(top, ...parts.map((part) => part.element));

  function partFor(view) {
    const shown = parts[Number(isEditing(view))];
    for (const part of parts) part.element.hidden = part !== shown;
    if (!isEditing(view)) parts[1].close();
    patch(top, head(view), readOnlyNote(view));
    return shown;
  }

  return { show: (view) => partFor(view).show(view), refresh: (view) => partFor(view).refresh(view) };
}

function head(view) {
  if (!isEditing(view)) return screenHead(t.screens.watches, w.purpose, newWatchLink(view));
  const back = el("a.btn.btn-plain", { href: screenHref("watches") }, icon("arrow-left"), w.allWatches);
  return screenHead(view.state.edit ? [w.editing, said(view.state.edit)] : t.newWatch, w.editorPurpose, back);
}
