// A list of games, each of which can be opened or deleted.

import { call } from "./api.js";
import { button, fill, h, icon, plural } from "./dom.js";

/**
 * @import { Color } from "./api.js"
 * @typedef {{ id: number, opponent: string, side: Color, date: string, standing: string, over: boolean, turningPoints: number | null }} Listed
 */

/** @param {Listed} game */
export function details({ date, turningPoints }) {
  const parts = [!date.startsWith("?") && date, turningPoints !== null && plural(turningPoints, "turning point")];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Listed} game @param {() => unknown} onDeleted */
function row(game, onDeleted) {
  const { id, side, standing, opponent } = game;
  const text = h("span", {}, h("b", {}, standing), ` against ${opponent}`, h("small", {}, details(game)));
  const link = h("a", { href: `#${id}` }, icon(`${side}-king`), text);
  const remove = button("Delete", ask, { "aria-label": `Delete the game against ${opponent}` });
  const element = h("li", { "data-game": `${id}` }, link, remove);

  function ask() {
    const question = h("span", { role: "alert" }, `Delete the game against ${opponent}${game.turningPoints ? ", and its puzzles" : ""}?`);
    const confirm = () => call("play/delete", { id }).then(() => (element.remove(), onDeleted()), (error) => fill(question, error.message));
    const keep = button("Keep", () => (fill(element, link, remove), remove.focus()));
    fill(element, question, button("Yes, delete", confirm), keep);
    keep.focus();
  }
  return element;
}

/** @param {Listed[]} games @param {() => unknown} [onDeleted] */
export function gameList(games, onDeleted = () => {}) {
  return h("ul", { class: "games" }, ...games.map((game) => row(game, onDeleted)));
}
