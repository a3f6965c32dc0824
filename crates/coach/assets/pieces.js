// The pieces on the screen. One that changes its square slides there, and one that is taken fades.

import { h, icon } from "./dom.js";
import { SQUARES, colorOf, distance, placeOf, put, roleOf } from "./squares.js";

/** @typedef {{ element: HTMLElement, letter: string, square: string }} Piece */

/** In milliseconds, as in the style sheet. */
const SLIDE_TIME = 180;

export class Pieces {
  element = h("div", { class: "pieces", "aria-hidden": "true" });
  /** @type {Piece[]} */
  #all = [];
  /** The piece under the pointer, and the pale copy that keeps its place. @type {{ piece: Piece, ghost: HTMLElement } | null} */
  #held = null;
  #isFlipped = false;

  /** @param {string} square */
  at(square) {
    return this.#all.find((piece) => piece.square === square);
  }

  /** @param {string} board A letter or a dot for each square. */
  show(board) {
    const isInPlace = (/** @type {Piece} */ piece) => board[SQUARES.indexOf(piece.square)] === piece.letter;
    const spare = new Set(this.#all.filter((piece) => !isInPlace(piece)));
    this.#all = this.#all.filter(isInPlace);
    for (const [index, letter] of [...board].entries()) {
      const square = SQUARES[index];
      if (letter === "." || this.at(square)) continue;
      const alike = [...spare].filter((piece) => piece.letter === letter);
      const [nearest] = alike.sort((a, b) => distance(a.square, square) - distance(b.square, square));
      const piece = nearest ?? { element: icon(`${colorOf(letter)}-${roleOf(letter)}`), letter, square };
      spare.delete(piece);
      this.#all.push(piece);
      this.#settle(piece, square);
      if (!nearest) this.element.append(piece.element);
    }
    spare.forEach((piece) => this.#fade(piece));
  }

  /** Moves a piece before the server has said what comes of it. @param {Piece} piece @param {string} square */
  move(piece, square) {
    const taken = this.at(square);
    if (taken) this.#fade(taken);
    this.#settle(piece, square);
  }

  /** @param {Piece} piece @param {number[]} place Of its middle. */
  hold(piece, place) {
    if (!this.#held) {
      const ghost = /** @type {HTMLElement} */ (piece.element.cloneNode());
      ghost.className = "ghost";
      put(ghost, placeOf(piece.square, this.#isFlipped));
      this.element.prepend(ghost);
      piece.element.classList.add("held");
      this.#held = { piece, ghost };
    }
    put(piece.element, place.map((at) => Math.min(Math.max(at, 0), 8) - 0.5));
  }

  /** The held piece jumps to its square. */
  letGo() {
    if (!this.#held) return;
    const { piece, ghost } = this.#held;
    this.#held = null;
    ghost.remove();
    put(piece.element, placeOf(piece.square, this.#isFlipped));
    // Reading the layout makes the jump happen before sliding is back on.
    piece.element.getBoundingClientRect();
    piece.element.classList.remove("held");
  }

  /** @param {boolean} isFlipped */
  flip(isFlipped) {
    this.letGo();
    this.#isFlipped = isFlipped;
    this.#all.forEach((piece) => put(piece.element, placeOf(piece.square, isFlipped)));
    // Pieces that are put in anew do not slide.
    this.element.replaceChildren(...this.#all.map((piece) => piece.element));
  }

  /** @param {Piece} piece @param {string} square */
  #settle(piece, square) {
    piece.square = square;
    if (piece === this.#held?.piece) this.letGo();
    else put(piece.element, placeOf(square, this.#isFlipped));
  }

  /** @param {Piece} piece */
  #fade(piece) {
    if (piece === this.#held?.piece) this.letGo();
    this.#all = this.#all.filter((other) => other !== piece);
    piece.element.classList.add("taken");
    setTimeout(() => piece.element.remove(), SLIDE_TIME);
  }
}
