// The names of squares and pieces, and where a square is on the screen.

/** @import { Color } from "./api.js" */

const FILES = "abcdefgh";
/** In the order of a frame's letters. */
export const SQUARES = Array.from({ length: 64 }, (_, index) => FILES[index % 8] + (Math.floor(index / 8) + 1));
/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @param {string} letter @returns {Color} */
export const colorOf = (letter) => (letter === letter.toUpperCase() ? "white" : "black");
/** @param {string} letter */
export const roleOf = (letter) => ROLES[letter.toLowerCase()];
/** @param {string} uci */
export const ends = (uci) => [uci.slice(0, 2), uci.slice(2, 4)];

/** The column and row of a square, from the top left. @param {string} square @param {boolean} isFlipped */
export function placeOf(square, isFlipped) {
  const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
  return isFlipped ? [7 - file, rank] : [file, 7 - rank];
}

/** The square at a place, unless that is off the board. @param {number[]} place @param {boolean} isFlipped */
export function squareAt(place, isFlipped) {
  const [column, row] = place.map(Math.floor);
  if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return undefined;
  return SQUARES[isFlipped ? row * 8 + 7 - column : (7 - row) * 8 + column];
}

/** @param {string} one @param {string} other */
export function distance(one, other) {
  const [[x, y], [toX, toY]] = [placeOf(one, false), placeOf(other, false)];
  return Math.hypot(toX - x, toY - y);
}

/** @param {HTMLElement} element One square large. @param {number[]} place */
export function put(element, [column, row]) {
  element.style.transform = `translate(${column * 100}%, ${row * 100}%)`;
}
