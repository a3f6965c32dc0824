// Puzzles: one at a time, with the learner's rating, a choice of theme, and a way to load more.

import { call } from "./api.js";
import { button, fill, h } from "./dom.js";
import { deckCard, missed } from "./missed.js";
import { Table } from "./table.js";

/**
 * @import { Note, Scene } from "./api.js"
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {Scene} scene
 * @property {{ rating: number, themes: string[] } | null} about Kept back until the puzzle is over.
 * @property {boolean} repeat
 * @property {number} rating The learner's.
 * @property {number} change
 * @property {number} solved
 * @property {string} filter
 * @property {[string, string][]} filters
 * @property {number} largestFile In bytes.
 */

/** @param {string} choice A theme to start with, or `mine` for the learner's missed moves. */
export async function puzzles(choice) {
  if (choice === "mine") return missed();
  /** @type {Puzzle} */
  let view = await call("puzzles/show");
  const { deck } = await call("missed/show");
  const refresh = async () => show(await call("puzzles/show"), Infinity);
  /** @type {Table} */
  const table = new Table(async (move) => show(await table.call("puzzles/move", { id: view.id, move })), refresh);
  const deal = async (args = {}) => show(await table.call("puzzles/next", args), 0);
  const next = table.button("Next puzzle", deal, "primary");
  const solution = table.button("Show the solution", async () => show(await table.call("puzzles/solution")));

  const themes = h("select", { "aria-label": "Theme", autocomplete: "off" });
  themes.addEventListener("change", async () => {
    const filter = themes.value;
    await table.runNext(() => deal({ filter }));
    themes.value = view.filter;
  });
  const file = h("input", { type: "file", accept: ".csv,.gz,.zst", hidden: true });
  file.addEventListener("change", () => table.runNext(load, "Reading the file…"));
  const help = "A CSV file in Lichess's format, such as the puzzles.csv of plylab analyse";
  const more = button("Load more…", () => file.click(), { title: help });

  async function load() {
    const chosen = file.files?.[0];
    file.value = "";
    if (!chosen) return;
    if (chosen.size > view.largestFile) {
      return table.say({ tone: "bad", text: `The page takes files of up to ${view.largestFile / 2 ** 20} MiB. Load this one with: plylab serve --puzzles FILE` });
    }
    /** @type {{ note: Note }} */
    const { note } = await call("puzzles/load", chosen);
    await refresh();
    table.say(note);
  }

  /** @param {Puzzle} puzzle @param {number} [from] The frame to play on from. */
  async function show(puzzle, from) {
    view = puzzle;
    const { about, change } = view;
    const gain = change !== 0 && h("span", { class: `tag ${change > 0 ? "good" : "bad"}` }, change > 0 ? `+${change}` : `−${-change}`);
    const line = about ? [`Rated ${about.rating}`, ...about.themes].join(" · ") : view.repeat ? "You missed this one before." : `You have ${view.scene.side === "white" ? "White" : "Black"}.`;
    fill(
      table.header,
      h("div", { class: "title" }, h("h1", {}, "Puzzles"), h("span", { class: "muted" }, `${view.solved} solved`)),
      h("p", { class: "rating" }, "Your rating ", h("b", {}, `${view.rating}`), gain),
      h("p", { class: "muted" }, line),
    );
    fill(themes, ...view.filters.map(([value, name]) => h("option", { value, selected: value === view.filter }, name)));
    await table.show(view.scene, from);
    fill(table.actions, about ? next : solution);
    if (about) next.focus({ preventScroll: true });
  }

  fill(table.extra, h("div", { class: "actions" }, themes, more, file), deck.due > 0 && deckCard(deck));
  const isNewTheme = view.filters.some(([filter]) => filter === choice) && choice !== "" && choice !== view.filter;
  table
    .run(() => (isNewTheme ? deal({ filter: choice }) : show(view, view.about ? Infinity : 0)))
    // A reload must not undo a later choice in the box.
    .then(() => location.hash === `#${choice}` && history.replaceState(null, "", location.pathname));
  return table.element;
}
