// What the browser keeps for this page. One that blocks site data throws at the mere mention of it.

/** `place` is "localStorage" or "sessionStorage". Where that is blocked, a value lasts until a reload. */
export function stored(place, name) {
  const key = `moodtide-${name}`;
  let held = null;
  return {
    /** Calls `listener` when another tab sets or removes it. */
    onSet(listener) {
      addEventListener("storage", (event) => event.key === key && listener());
    },
    get() {
      try {
        return window[place].getItem(key) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      try {
        if (value) window[place].setItem(key, value);
        else window[place].removeItem(key);
      } catch {
        held = value;
      }
    },
  };
}
