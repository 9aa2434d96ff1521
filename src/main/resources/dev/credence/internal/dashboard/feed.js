import { report } from "./api.js";

/** Tells the page that there is something new to draw. */
export const redraw = () => dispatchEvent(new Event("redraw"));

/** Keeps the answer to one question fresh. Each part of the page has its own, so a slow one holds up no other. */
export class Feed {
  /** The last answer, which outlives a failure. */
  value;
  failure;
  #load;
  #everyMillis;
  #question = "null";
  #round = 0;

  constructor(everyMillis, load) {
    this.#everyMillis = everyMillis;
    this.#load = load;
  }

  /** Follows a question, or with null none. The answer to an earlier one is dropped, unless it is to be kept meanwhile. */
  follow(question, { keep = false } = {}) {
    if (JSON.stringify(question) === this.#question) return;
    this.#question = JSON.stringify(question);
    this.failure = undefined;
    if (!keep) this.value = undefined;
    this.#round++;
    if (question !== null) this.#poll(question, this.#round);
  }

  async #poll(question, round) {
    if (round !== this.#round) return;
    const start = performance.now();
    const outcome = await this.#load(question).then((value) => ({ value, failure: undefined }), (failure) => ({ failure }));
    if (round !== this.#round) return;
    Object.assign(this, outcome);
    redraw();
    // A costly question is asked less often, so that an open page takes little from the counting.
    const rest = this.failure ? 0 : 4 * (performance.now() - start);
    if (!report) setTimeout(() => this.#poll(question, round), Math.max(this.#everyMillis, Math.min(rest, 10000)));
  }
}
