// Sends files to the server, one after another.

import { ApiError, authorization } from "../../core/api.js";

export const MEGABYTE = 1024 * 1024;

export class Sender {
  /** Each has a `key`, a `file` and the `share` that is sent, and perhaps an `error` or the `limit` that it is past. */
  files = [];
  #added = 0;
  #request = null;

  constructor({ onProgress, onSent }) {
    Object.assign(this, { onProgress, onSent });
    addEventListener("beforeunload", (event) => this.#request && event.preventDefault());
  }

  add(files, megabytes) {
    this.files = this.files.filter(isAlive);
    for (const file of files) this.files.push({ key: ++this.#added, file, share: 0, limit: file.size > megabytes * MEGABYTE && megabytes });
    this.#sendNext();
  }

  remove(one) {
    if (one === this.files.find(isAlive)) this.#request?.abort();
    this.files = this.files.filter((other) => other !== one);
    this.onProgress();
  }

  async #sendNext() {
    this.onProgress();
    const one = this.files.find(isAlive);
    if (!one || this.#request) return;
    try {
      await this.onSent(await this.#send(one));
      this.remove(one);
    } catch (error) {
      one.error = error;
    }
    this.#request = null;
    this.#sendNext();
  }

  /** `fetch` does not say how much of a body has gone. */
  #send(one) {
    const request = (this.#request = new XMLHttpRequest());
    request.open("POST", `workbench/files/upload?${new URLSearchParams({ name: one.file.name })}`);
    request.responseType = "json";
    for (const header of Object.entries(authorization())) request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => {
      one.share = loaded / (total || 1);
      this.onProgress();
    };
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        const { status, response } = request;
        if (response?.id) resolve(response.id);
        else reject(new ApiError(status, response?.error ?? `HTTP ${status}`));
      };
      request.send(one.file);
    });
  }
}

const isAlive = ({ limit, error }) => !limit && !error;
