// Arrows and rings above the board: the coach's, and those that the learner draws.

import { ends, placeOf } from "./squares.js";

/** @typedef {"good" | "bad" | "own"} Kind */

const SVG = "http://www.w3.org/2000/svg";
/** In squares. */
const HEAD = 0.45;
const RING = "M0-.48a.48 .48 0 1 0 .001 0zM0-.41a.41 .41 0 1 1-.001 0z";

export class Arrows {
  element = document.createElementNS(SVG, "svg");
  /** Under their two squares, which for a ring are the same. @type {Map<string, Kind>} */
  #shapes = new Map();
  #isFlipped = false;

  constructor() {
    this.element.setAttribute("viewBox", "0 0 8 8");
    this.element.setAttribute("aria-hidden", "true");
  }

  /** Draws a shape, or rubs it out if it is there. @param {string} uci @param {Kind} kind */
  toggle(uci, kind) {
    if (!this.#shapes.delete(uci)) this.#shapes.set(uci, kind);
    this.#draw();
  }

  /** @param {Kind} [only] By default, every kind. */
  clear(only) {
    this.#shapes = new Map([...this.#shapes].filter(([, kind]) => only && kind !== only));
    this.#draw();
  }

  /** @param {boolean} isFlipped */
  flip(isFlipped) {
    this.#isFlipped = isFlipped;
    this.#draw();
  }

  #draw() {
    const paths = [...this.#shapes].map(([uci, kind]) => {
      const [[x, y], [toX, toY]] = ends(uci).map((square) => placeOf(square, this.#isFlipped));
      const [length, angle] = [Math.hypot(toX - x, toY - y), (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
      const path = document.createElementNS(SVG, "path");
      path.setAttribute("class", `arrow ${kind}`);
      path.setAttribute("d", length ? `M.28 -.09H${length - HEAD}v-.17l${HEAD} .26l-${HEAD} .26v-.17H.28z` : RING);
      path.setAttribute("transform", `translate(${x + 0.5} ${y + 0.5}) rotate(${angle})`);
      return path;
    });
    this.element.replaceChildren(...paths);
  }
}
