// After a game: the golden rules, and the turning points to try again.

import { call } from "./api.js";
import { fill, h } from "./dom.js";

/**
 * @import { Table } from "./table.js"
 * @typedef {{ ply: number, played: string, title: string, text: string }} Point
 * @typedef {{ title: string, kept: boolean | null, text: string }} Rule
 */

/** @param {Rule} rule */
function verdict({ title, kept, text }) {
  const [kind, word] = kept === null ? ["", "Too early"] : kept ? ["good", "Kept"] : ["bad", "Not kept"];
  return h("li", {}, h("span", {}, h("b", {}, title), h("small", {}, text)), h("span", { class: `tag ${kind}` }, word));
}

/** @param {Table} table @param {number} id The game. @param {() => Promise<void>} leave Shows the game again. */
export async function review(table, id, leave) {
  table.say({ tone: "plain", text: "Going through the game…" });
  /** @type {{ points: Point[], rules: Rule[] }} */
  const { points, rules } = await call("play/review", { id });
  const back = table.button("Back to the game", leave);

  /** @param {Point} point */
  async function retry({ ply, played }) {
    const ask = async (args = {}) => table.show(await call("play/retry", { id, ply, ...args }), Infinity);
    table.onMove = (move) => ask({ move });
    await ask();
    table.board.arrows.toggle(played, "bad");
    table.board.element.scrollIntoView({ block: "nearest" });
    fill(table.actions, back, table.button("Show a better move", () => ask({ reveal: true })));
  }

  /** @param {Point} point */
  function again(point) {
    const element = table.button("Retry", () => retry(point));
    element.setAttribute("aria-label", `Retry: ${point.title}`);
    return element;
  }

  const row = (/** @type {Point} */ point) =>
    h("li", {}, h("span", {}, h("b", {}, point.title), h("small", {}, point.text)), again(point));
  fill(
    table.extra,
    h("h2", {}, "Turning points"),
    points.length ? h("ul", { class: "findings" }, ...points.map(row)) : h("p", {}, "You made no serious mistake."),
    h("h2", {}, "The golden rules"),
    h("ul", { class: "findings" }, ...rules.map(verdict)),
  );
  fill(table.actions, back);
  table.say({ tone: "plain", text: points.length ? "Retry a turning point, and find a better move." : "The review is ready." });
}
