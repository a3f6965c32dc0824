// The choice of the piece that a pawn becomes.

import { isSecondPress } from "./clicks.js";
import { button, h, icon } from "./dom.js";
import { put, roleOf } from "./squares.js";

/** @import { Color } from "./api.js" */

/** How far each key moves the focus down the screen. @type {Record<string, number>} */
const KEYS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -4, End: 4 };

/**
 * Covers `board` until the learner has chosen.
 * @param {HTMLElement} board
 * @param {Color} color
 * @param {number[]} place Where the pawn has arrived.
 * @returns {Promise<string | null>} The piece's letter, or null if the move is called off.
 */
export function askPromotion(board, color, [column, row]) {
  const picker = h("div", { class: "picker", role: "dialog", "aria-label": "Promote to" });
  return new Promise((resolve) => {
    const answer = (/** @type {string | null} */ letter) => {
      picker.remove();
      resolve(letter);
    };
    const choices = [..."qnrb"].map((letter, index) => {
      const choice = button("", () => answer(letter), { "aria-label": `Promote to ${roleOf(letter)}` });
      choice.append(icon(`${color}-${roleOf(letter)}`));
      put(choice, [column, row === 0 ? index : row - index]);
      return choice;
    });
    picker.addEventListener("pointerdown", (event) => event.target === picker && !isSecondPress() && answer(null));
    // The focus stays on a piece, so that the keys stay the picker's.
    picker.addEventListener("mousedown", (event) => event.preventDefault());
    picker.addEventListener("keydown", (event) => {
      if (event.key === "Escape") answer(null);
      if (!KEYS[event.key]) return;
      event.preventDefault();
      const next = choices.findIndex((choice) => choice === event.target) + KEYS[event.key] * (row === 0 ? 1 : -1);
      choices[Math.max(0, Math.min(next, choices.length - 1))].focus({ preventScroll: true });
    });
    picker.append(...choices);
    board.append(picker);
    choices[0].focus({ preventScroll: true });
  });
}
