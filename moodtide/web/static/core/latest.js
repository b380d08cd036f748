// Keeps a slow answer from being drawn over a newer one.

import { ApiError } from "./api.js";

export class Latest {
  isWaiting = false;
  #asked = 0;

  /** Calls `take(data, error)` once `load(isLatest)` has ended, unless another was begun meanwhile. */
  async ask(load, take) {
    const turn = ++this.#asked;
    const isLatest = () => turn === this.#asked;
    let data, error;
    this.isWaiting = true;
    try {
      data = await load(isLatest);
    } catch (thrown) {
      if (!(thrown instanceof ApiError)) reportError(thrown);
      error = thrown;
    }
    if (!isLatest()) return;
    this.isWaiting = false;
    await take(data, error);
  }
}
