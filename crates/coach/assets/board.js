// The board: shows a position, and reports the two squares that the learner dragged, tapped or keyed.

import { Arrows } from "./arrows.js";
import { fill, h } from "./dom.js";
import { Pieces } from "./pieces.js";
import { askPromotion } from "./promotion.js";
import { SQUARES, colorOf, ends, placeOf, roleOf, squareAt } from "./squares.js";

/**
 * @import { Color, Frame } from "./api.js"
 * @import { Piece } from "./pieces.js"
 * @typedef {"open" | "queue" | "locked"} Gate Whether a move is made at once, kept for later, or not taken.
 */

/** @type {Record<string, number[]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A pointer that moves fewer pixels than this is tapping. */
const DRAG_START = 4;
/** A click this many milliseconds after a release belongs to it. */
const TAP_TIME = 100;
const [LEFT_BUTTON, RIGHT_BUTTON] = [0, 2];

export class Board {
  arrows = new Arrows();
  #pieces = new Pieces();
  #grid = h("div", { class: "squares", role: "grid", "aria-label": "Chess board" });
  element = h("div", { class: "board" }, this.#grid, this.#pieces.element, this.arrows.element);

  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Color} */
  #side = "white";
  /** @type {string[]} */
  #legal = [];
  /** Moves onto a piece of the learner's own that are moves all the same, legal or not. @type {string[]} */
  #castling = [];
  /** @type {string[]} */
  #stars = [];
  /** @type {Gate} */
  #gate = "open";
  /** Squares and moves, each "" if there is none. `#ahead` is on the screen but not yet in a frame. */
  #selected = "";
  #queued = "";
  #ahead = "";
  #arrowFrom = "";
  /** @type {{ piece: Piece, x: number, y: number, hasMoved: boolean, wasSelected: boolean } | null} */
  #drag = null;
  #releasedAt = -Infinity;
  #isFlipped = false;
  #onMove;

  /** @param {(uci: string) => void} onMove Also called for an illegal move, so that it gets explained. */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#grid.addEventListener("pointerdown", (event) => this.#press(event));
    this.#grid.addEventListener("pointermove", (event) => this.#pull(event));
    this.#grid.addEventListener("pointerup", (event) => this.#release(event));
    this.#grid.addEventListener("pointercancel", () => this.#putBack());
    this.#grid.addEventListener("keydown", (event) => this.#key(event));
    // A tap must not turn into a click, which would land on the promotion picker that it has opened.
    this.#grid.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    // A click leaves the focus off the board, so that the arrow keys go on stepping through the moves.
    this.#grid.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    this.#grid.addEventListener("contextmenu", (event) => event.preventDefault());
    this.#layOut();
  }

  /** Whether a move is on the screen that no frame has confirmed. */
  get isAhead() {
    return this.#ahead !== "";
  }

  /** A piece in the learner's hand stays there. @param {Frame} frame @param {Color} side @param {string[]} legal */
  show(frame, side, legal, castling = this.#castling) {
    [this.#frame, this.#side, this.#legal, this.#castling, this.#ahead] = [frame, side, legal, castling, ""];
    this.element.querySelector(".picker")?.remove();
    this.arrows.clear();
    this.#pieces.show(frame.board);
    if (this.#gate === "queue" && this.#movable(this.#selected)) this.#mark();
    else this.#putBack();
  }

  /** Opening the gate makes the move that was kept, if it is legal by now. @param {Gate} gate */
  admit(gate) {
    const queued = this.#queued;
    [this.#gate, this.#queued] = [gate, ""];
    if (gate === "open" && queued && this.#choices(queued).length) this.#move(queued);
    else if (this.#movable(this.#selected)) this.#mark();
    else this.#putBack();
  }

  /** @param {string[]} squares */
  stars(squares) {
    this.#stars = squares;
    this.#mark();
  }

  /** @param {boolean} [isFlipped] Whether Black is at the bottom. */
  flip(isFlipped = !this.#isFlipped) {
    if (isFlipped === this.#isFlipped) return;
    this.#isFlipped = isFlipped;
    this.#pieces.flip(isFlipped);
    this.arrows.flip(isFlipped);
    this.#layOut();
    if (this.#frame && this.#gate === "open" && this.isAhead) this.show(this.#frame, this.#side, this.#legal);
    this.#putBack();
  }

  #layOut() {
    const rows = Array.from({ length: 8 }, (_, row) => {
      const cells = Array.from({ length: 8 }, (_, column) => this.#cell(column, row));
      return h("div", { role: "row" }, ...cells);
    });
    fill(this.#grid, ...rows);
  }

  /** @param {number} column @param {number} row */
  #cell(column, row) {
    const square = squareAt([column, row], this.#isFlipped) ?? "";
    const cell = h(
      "div",
      { role: "gridcell", class: (column + row) % 2 ? "dark" : "light", tabindex: column === 4 && row === 6 ? "0" : "-1", "data-square": square },
      row === 7 && h("span", { class: "file", "aria-hidden": "true" }, square[0]),
      column === 0 && h("span", { class: "rank", "aria-hidden": "true" }, square[1]),
    );
    // A screen reader may click with no pointer.
    cell.addEventListener("click", (event) => event.timeStamp > this.#releasedAt + TAP_TIME && this.#choose(square));
    this.#cells.set(square, cell);
    return cell;
  }

  /** @param {string} [hovered] The square under a dragged piece. */
  #mark(hovered) {
    const last = ends(this.#ahead || (this.#frame?.last?.uci ?? ""));
    for (const [square, cell] of this.#cells) {
      const letter = this.#frame?.board[SQUARES.indexOf(square)] ?? ".";
      const marks = {
        last: last.includes(square),
        check: !this.isAhead && this.#frame?.check === square,
        selected: this.#selected === square,
        queued: ends(this.#queued).includes(square),
        target: this.#selected !== "" && !this.isAhead && this.#choices(this.#selected + square).length > 0,
        occupied: letter !== ".",
        movable: this.#movable(square) !== undefined,
        hovered: hovered === square,
        star: this.#stars.includes(square),
      };
      for (const [name, isOn] of Object.entries(marks)) cell.classList.toggle(name, isOn);
      const piece = marks.occupied ? `${colorOf(letter)} ${roleOf(letter)}` : "empty";
      const words = [square, piece, marks.check && "in check", marks.star && "star", marks.target && "legal move"];
      cell.setAttribute("aria-label", words.filter(Boolean).join(", "));
      cell.setAttribute("aria-selected", String(marks.selected));
    }
  }

  /** The legal moves between two squares. @param {string} squares */
  #choices(squares) {
    return this.#legal.filter((uci) => uci.startsWith(squares));
  }

  /** The learner's piece on `square`, if they may pick it up. @param {string} square */
  #movable(square) {
    const piece = this.#pieces.at(square);
    const mayMove = this.#gate === "queue" || (this.#gate === "open" && this.#legal.length > 0);
    return mayMove && piece && colorOf(piece.letter) === this.#side ? piece : undefined;
  }

  #putBack() {
    [this.#drag, this.#selected] = [null, ""];
    this.#pieces.letGo();
    this.#mark();
  }

  /** A tap or a key on a square: picks a piece up, puts it back, or moves it. @param {string} square */
  #choose(square) {
    if (this.#isDestination(square)) return this.#move(this.#selected + square);
    this.#selected = this.#selected !== square && this.#movable(square) ? square : "";
    this.#mark();
  }

  /** @param {string} square */
  #isDestination(square) {
    return this.#selected !== "" && (!this.#movable(square) || this.#castling.includes(this.#selected + square));
  }

  /** @param {string} squares */
  async #move(squares) {
    const [[from, to], choices] = [ends(squares), this.#choices(squares)];
    const piece = this.#movable(from);
    if (this.#gate === "queue") {
      this.#queued = squares;
      return this.#putBack();
    }
    if (piece && choices.length && !this.#movable(to)) {
      this.#pieces.move(piece, to);
      this.#ahead = squares;
    }
    this.#putBack();
    if (choices.length < 2) return this.#onMove(squares);
    const isByKey = this.#grid.contains(document.activeElement);
    const letter = await askPromotion(this.element, this.#side, placeOf(to, this.#isFlipped));
    if (letter) this.#onMove(squares + letter);
    else if (this.#frame) this.show(this.#frame, this.#side, this.#legal);
    if (isByKey) this.#focus(to);
  }

  /** Where the pointer is, in squares from the top left. @param {PointerEvent} event */
  #pointer(event) {
    const box = this.#grid.getBoundingClientRect();
    return [((event.clientX - box.left) / box.width) * 8, ((event.clientY - box.top) / box.height) * 8];
  }

  /** @param {PointerEvent} event */
  #squareUnder(event) {
    return squareAt(this.#pointer(event), this.#isFlipped);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#squareUnder(event);
    if (!square || !event.isPrimary) return;
    this.#queued = "";
    if (event.button === RIGHT_BUTTON) {
      this.#arrowFrom = square;
      return this.#putBack();
    }
    if (event.button !== LEFT_BUTTON) return;
    this.arrows.clear("own");
    const piece = !this.#isDestination(square) && this.#movable(square);
    if (piece) {
      this.#drag = { piece, x: event.clientX, y: event.clientY, hasMoved: false, wasSelected: this.#selected === square };
      this.#selected = square;
      this.#grid.setPointerCapture(event.pointerId);
    }
    this.#mark();
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    const drag = this.#drag;
    if (!drag || !event.isPrimary) return;
    // A second button comes as a move of the pointer.
    if (event.button === RIGHT_BUTTON) return this.#putBack();
    drag.hasMoved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_START;
    if (!drag.hasMoved) return;
    this.#pieces.hold(drag.piece, this.#pointer(event));
    this.#mark(this.#squareUnder(event));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [drag, arrowFrom, square] = [this.#drag, this.#arrowFrom, this.#squareUnder(event)];
    if (!event.isPrimary) return;
    [this.#drag, this.#arrowFrom, this.#releasedAt] = [null, "", event.timeStamp];
    if (arrowFrom && square) {
      this.arrows.toggle(arrowFrom + square, "own");
    } else if (!drag) {
      if (square && event.button === LEFT_BUTTON && this.#isDestination(square)) this.#move(this.#selected + square);
    } else if (square && square !== drag.piece.square) {
      this.#move(drag.piece.square + square);
    } else if (drag.wasSelected || !square) {
      this.#putBack();
    } else {
      this.#pieces.letGo();
    }
  }

  /** @param {string} square */
  #focus(square) {
    for (const [name, cell] of this.#cells) cell.tabIndex = name === square ? 0 : -1;
    this.#cells.get(square)?.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const cell = /** @type {HTMLElement} */ (event.target);
    const [square, step] = [cell.dataset.square ?? "", ARROW_KEYS[event.key]];
    if (step) {
      const [column, row] = placeOf(square, this.#isFlipped);
      this.#focus(squareAt([column + step[0], row + step[1]], this.#isFlipped) ?? square);
    } else if (event.key === "Enter" || event.key === " ") {
      this.#choose(square);
    } else if (event.key === "Escape") {
      this.#putBack();
    } else {
      return;
    }
    event.preventDefault();
  }
}
