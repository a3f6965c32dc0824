// The moves that the learner missed in their own games, as puzzles that come back.

import { call } from "./api.js";
import { card, fill, h, plural } from "./dom.js";
import { Table } from "./table.js";

/**
 * @import { Scene } from "./api.js"
 * @typedef {{ all: number, due: number, solved: number, next: string | null }} Deck
 * @typedef {{ id: number, ply: number, played: string, opponent: string, date: string, scene: Scene, again: string | null }} Missed
 * @typedef {{ deck: Deck, puzzle: Missed | null }} View
 */

const TITLE = "Your missed moves";

/** @param {Deck} deck */
function standing({ all, due, solved, next }) {
  const when = due ? `${due} to try now.` : `The next comes back ${next}.`;
  return `${plural(all, "puzzle")}, ${solved} solved. ${when}`;
}

/** A link to them, if there are any. @param {Deck} deck */
export function deckCard(deck) {
  return deck.all > 0 && card("/puzzles#mine", "black-queen", TITLE, standing(deck), deck.due === 0);
}

/** @param {Deck} deck */
function nothingDue(deck) {
  const text = deck.all ? standing(deck) : "There are none yet. Review a game, and its turning points become puzzles.";
  const links = [h("a", { class: "button", href: "/puzzles" }, "Other puzzles"), h("a", { class: "button", href: "/games" }, "Add games")];
  return h("div", { class: "page narrow" }, h("h1", {}, TITLE), h("p", {}, text), h("div", { class: "actions" }, ...links));
}

export async function missed() {
  /** @type {View} */
  let view = await call("missed/show");
  if (!view.puzzle) return nothingDue(view.deck);
  const ask = async (/** @type {object} */ args) => show(await call("missed/move", { id: view.puzzle?.id, ply: view.puzzle?.ply, ...args }));
  const deal = async () => show(await call("missed/show"));
  /** @type {Table} */
  const table = new Table((move) => ask({ move }), deal);
  const [next, reveal] = [table.button("Next puzzle", deal, "primary"), table.button("Show a better move", () => ask({ reveal: true }))];

  /** @param {View} shown */
  async function show(shown) {
    const { deck, puzzle } = (view = shown);
    if (!puzzle) return table.element.replaceWith(nothingDue(deck));
    const { opponent, date, again } = puzzle;
    fill(
      table.header,
      h("div", { class: "title" }, h("h1", {}, TITLE), h("span", { class: "muted" }, `${deck.due} to go`)),
      h("p", { class: "muted" }, `From your game against ${opponent}${date.startsWith("?") ? "" : `, ${date}`}.`),
    );
    fill(table.extra, again !== null && h("p", {}, `This one comes back ${again}.`));
    await table.show(puzzle.scene, Infinity, puzzle.played);
    fill(table.actions, again ? next : reveal);
    if (again) next.focus({ preventScroll: true });
  }

  table.run(() => show(view));
  return table.element;
}
