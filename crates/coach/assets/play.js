// Play: the choice of colour and level, and the earlier games.

import { call } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { game } from "./game.js";
import { gameList } from "./list.js";

/**
 * @import { Listed } from "./list.js"
 * @typedef {{ name: string, site: string, levels: number[], level: number, measured: number }} Scale
 * @typedef {{ scales: Scale[], noHintsFrom: number, games: Listed[] }} Lobby
 */

/** @param {string} choice A game's id, `new` or `new/SCALE/LEVEL`. Without one, an unfinished last game goes on. */
export async function play(choice) {
  if (/^\d+$/.test(choice)) return game(Number(choice));
  /** @type {Lobby} */
  const lobby = await call("play/list");
  const last = lobby.games.at(-1);
  const [word, scale, level] = choice.split("/");
  if (word === "new" || !last || last.over) return setUp(lobby, scale, Number(level));
  history.replaceState(null, "", `#${last.id}`);
  dispatchEvent(new Event("hashchange"));
  return h("div");
}

/** @param {string} name @param {string} value @param {boolean} checked @param {...(Node | string)} label */
function option(name, value, checked, ...label) {
  return h("label", {}, h("input", { type: "radio", name, value, checked }), h("span", {}, ...label));
}

/** @param {Lobby} lobby @param {string | undefined} scaleName @param {number} wanted The level to offer first. */
function setUp({ scales, noHintsFrom, games }, scaleName, wanted) {
  const first = scales.find((scale) => scale.name === scaleName) ?? scales[0];
  const [levels, meaning] = [h("fieldset"), h("p", { class: "muted" })];
  const offer = (/** @type {Scale} */ { site, levels: all, level, measured }) => {
    const checked = all.includes(wanted) ? wanted : level;
    fill(levels, h("legend", {}, "Level"), ...all.map((it) => option("level", `${it}`, it === checked, `${it}`)));
    meaning.textContent =
      `Level ${level} errs like people rated ${level} in ${site} rapid games. Above ${measured}, a level's number is only a guess. ` +
      `Below level ${noHintsFrom} you can ask for hints.`;
  };
  const choice = (/** @type {Scale} */ scale) => {
    const label = option("scale", scale.name, scale === first, scale.site);
    label.addEventListener("change", () => offer(scale));
    if (scale === first) offer(scale);
    return label;
  };
  const start = h("button", { class: "primary" }, "Start the game");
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
    start,
    problem,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = new FormData(form);
    start.disabled = true;
    call("play/new", { side: chosen.get("side") || null, scale: chosen.get("scale"), level: Number(chosen.get("level")) }).then(
      (/** @type {{ id: number }} */ { id }) => (location.hash = `${id}`),
      (error) => ([problem.textContent, start.disabled] = [error.message, false]),
    );
  });
  const earlier = games.length ? [h("h2", {}, "Your games"), gameList([...games].reverse())] : [];
  return h("div", { class: "page narrow" }, h("h1", {}, "Play"), form, ...earlier);
}
