// The list of a game's moves.

import { button, fill, h } from "./dom.js";

/** @import { Frame } from "./api.js" */

export class Moves {
  element = h("ol", { class: "moves", "aria-label": "Moves" });
  #onChoose;

  /** @param {(index: number) => void} onChoose Gets the index of the frame whose move was clicked. */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    new ResizeObserver(() => this.#scrollToCurrent()).observe(this.element);
  }

  /** @param {Frame[]} frames @param {number} shown The index of the one on the board. */
  show(frames, shown) {
    const hadFocus = this.element.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const rows = [];
    for (const [at, { last, turn }] of frames.entries()) {
      if (!last) continue;
      if (turn === "black" || !rows.length) rows.push(h("li", {}, h("span", {}, `${last.number}.`)));
      const attributes = { class: `then-${turn}`, "aria-label": last.spoken, "aria-current": at === shown && "step" };
      rows[rows.length - 1].append(button(last.san, () => this.#onChoose(at), attributes));
    }
    fill(this.element, ...rows);
    if (hadFocus) this.#current()?.focus({ preventScroll: true });
    this.#scrollToCurrent();
  }

  /** @returns {HTMLElement | null} */
  #current() {
    return this.element.querySelector("[aria-current]");
  }

  #scrollToCurrent() {
    const current = this.#current();
    if (current) this.element.scrollTop = current.offsetTop - this.element.clientHeight / 2;
  }
}
