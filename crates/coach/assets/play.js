// Play: the choice of colour and level, and a game.

import { call } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { review } from "./review.js";
import { Table, beat } from "./table.js";

/**
 * @import { Color, Scene } from "./api.js"
 * @typedef {{ id: number, opponent: string, side: Color, date: string, standing: string, over: boolean }} Listed
 * @typedef {{ name: string, site: string, levels: number[], level: number, measured: number }} Scale
 * @typedef {{ scales: Scale[], noHintsFrom: number, games: Listed[] }} Lobby
 * @typedef {{ id: number, opponent: string, scene: Scene, over: boolean, waiting: boolean, hints: boolean, undoable: boolean }} Game
 */

/** @param {string} choice A game's id, or `new`. Without one, an unfinished last game goes on. */
export async function play(choice) {
  if (/^\d+$/.test(choice)) return game(Number(choice));
  /** @type {Lobby} */
  const lobby = await call("play/list");
  const last = lobby.games.at(-1);
  if (choice === "new" || !last || last.over) return setUp(lobby);
  history.replaceState(null, "", `#${last.id}`);
  dispatchEvent(new Event("hashchange"));
  return h("div");
}

/** @param {string} name @param {string} value @param {boolean} checked @param {...(Node | string)} label */
function option(name, value, checked, ...label) {
  return h("label", {}, h("input", { type: "radio", name, value, checked }), h("span", {}, ...label));
}

/** @param {Lobby} lobby */
function setUp({ scales, noHintsFrom, games }) {
  const [levels, meaning] = [h("fieldset"), h("p", { class: "muted" })];
  const offer = (/** @type {Scale} */ { site, levels: all, level, measured }) => {
    fill(levels, h("legend", {}, "Level"), ...all.map((it) => option("level", `${it}`, it === level, `${it}`)));
    meaning.textContent =
      `Level ${level} errs like people rated ${level} in ${site} rapid games. Above ${measured}, a level's number is only a guess. ` +
      `Below level ${noHintsFrom} you can ask for hints.`;
  };
  const choice = (/** @type {Scale} */ scale, /** @type {number} */ index) => {
    const label = option("scale", scale.name, index === 0, scale.site);
    label.addEventListener("change", () => offer(scale));
    if (index === 0) offer(scale);
    return label;
  };
  const problem = h("p", { class: "note bad", role: "alert" });
  const form = h(
    "form",
    { class: "set-up" },
    h(
      "fieldset",
      {},
      h("legend", {}, "Your colour"),
      option("side", "white", true, icon("white-king"), "White"),
      option("side", "black", false, icon("black-king"), "Black"),
      option("side", "", false, "Either"),
    ),
    h("fieldset", {}, h("legend", {}, "Ratings as on"), ...scales.map(choice)),
    levels,
    meaning,
    h("button", { class: "primary" }, "Start the game"),
    problem,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = new FormData(form);
    call("play/new", { side: chosen.get("side") || null, scale: chosen.get("scale"), level: Number(chosen.get("level")) }).then(
      (/** @type {Game} */ { id }) => (location.hash = `${id}`),
      (error) => (problem.textContent = error.message),
    );
  });
  const row = (/** @type {Listed} */ it) =>
    h("li", {}, h("a", { href: `#${it.id}` }, icon(`${it.side}-king`), h("b", {}, it.standing), it.opponent, h("small", {}, it.date)));
  const earlier = games.length ? [h("h2", {}, "Your games"), h("ul", { class: "games" }, ...games.map(row).reverse())] : [];
  return h("div", { class: "page narrow" }, h("h1", {}, "Play"), form, ...earlier);
}

/** @param {number} id */
async function game(id) {
  /** @type {Game} */
  let view = await call("play/show", { id });
  const ask = async (/** @type {string} */ name, args = {}) => show(await call(`play/${name}`, { id, ...args }));
  const move = (/** @type {string} */ text) => ask("move", { ply: view.scene.frames.length - 1, move: text });
  const table = new Table(move);

  const hint = table.button("Hint", async () => table.hint(await call("play/hint", { id })), "primary");
  const back = table.button("Take back", () => ask("back"));
  const resign = table.button("Resign", async () => {
    const stay = table.button("Play on", () => show(view), "primary");
    fill(table.actions, stay, table.button("Yes, resign", () => ask("resign")));
    table.say({ tone: "plain", text: "Give this game up?" });
    stay.focus({ preventScroll: true });
  });
  const look = table.button("Review", () => review(table, id, () => show(view)), "primary");
  const fresh = h("a", { class: "button", href: "#new" }, "New game");
  const download = h("a", { href: `/games/${id}.pgn`, download: `plylab-${id}.pgn` }, "Download PGN");

  /** @param {Game} next */
  async function show(next) {
    view = next;
    table.onMove = move;
    back.disabled = !view.undoable;
    const buttons = view.over ? [look, fresh, back] : [...(view.hints ? [hint] : []), back, resign, fresh];
    // Buttons that stay are left in place, so that they keep the focus.
    if (buttons[0] !== table.actions.firstChild) fill(table.actions, ...buttons);
    fill(table.extra);
    await table.show(view.scene, Infinity);
    if (view.waiting) {
      const [reply] = await Promise.all([call("play/reply", { id }), beat()]);
      await show(reply);
    }
  }

  fill(table.header, h("div", { class: "title" }, h("h1", {}, view.opponent.replace(/^l/, "L")), download));
  table.run(() => show(view));
  return table.element;
}
