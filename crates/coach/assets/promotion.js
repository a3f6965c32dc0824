// The choice of the piece that a pawn becomes.

import { button, h, icon } from "./dom.js";
import { put, roleOf } from "./squares.js";

/** @import { Color } from "./api.js" */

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
    picker.addEventListener("pointerdown", (event) => event.target === picker && answer(null));
    picker.addEventListener("keydown", (event) => event.key === "Escape" && answer(null));
    picker.append(...choices);
    board.append(picker);
    choices[0].focus({ preventScroll: true });
  });
}
