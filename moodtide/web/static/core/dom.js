// Builds and updates the DOM. A string always becomes a text node, so it is never read as markup.

const handlers = new WeakMap(); // the names of each element's

/**
 * `tag` may carry classes, as in "p.note". Attributes and children that are null or false go.
 * An attribute such as `onclick` takes a function.
 */
export function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key === "style") Object.assign(element.style, value);
    else if (key.startsWith("on")) listen(element, key, value || null);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function listen(element, key, handler) {
  element[key] = handler;
  handlers.set(element, (handlers.get(element) ?? new Set()).add(key));
}

/**
 * Gives `parent` these children, changing as little as it can: focus, scroll and typing stay.
 * An element with `data-own` is left as it is, since other code looks after it.
 */
export function patch(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  patchChildren(parent, present(children));
  if (focused && focused !== document.activeElement) {
    const heir = focused.isConnected ? focused : parent.closest("section")?.querySelector("h2");
    heir?.focus({ preventScroll: true });
  }
}

/** Takes the reader, and the keyboard, to the start of what has just replaced the screen's content. */
export function startAfresh(top = 0) {
  scrollTo(0, top);
  document.querySelector("main").focus({ preventScroll: true });
}

function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(child)));
}

function patchChildren(parent, wanted) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (!spare.get(identity(node))?.push(node)) spare.set(identity(node), [node]);
  }
  const nodes = wanted.map((node) => {
    const old = spare.get(identity(node))?.shift();
    return old ? patchNode(old, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

function identity(node) {
  return `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;
}

function patchNode(old, node) {
  if (old === node || old.dataset?.own != null) return old;
  if (old instanceof Text) {
    if (old.data !== node.data) old.data = node.data;
  } else if ("spec" in node) {
    old.spec = node.spec; // a chart draws its own children
  } else {
    for (const name of old.getAttributeNames()) {
      // Whether a <details> is open is the reader's choice, and a busy button stays so.
      if (name !== "open" && name !== "aria-busy" && !node.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of node.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    for (const key of [...(handlers.get(old) ?? []), ...(handlers.get(node) ?? [])]) listen(old, key, node[key]);
    patchChildren(old, [...node.childNodes]);
  }
  return old;
}
