// After a game: the golden rules, and the turning points to try again.

import { call } from "./api.js";
import { fill, h } from "./dom.js";

/**
 * @import { Table } from "./table.js"
 * @typedef {{ ply: number, played: string, title: string, text: string }} Point
 * @typedef {{ title: string, kept: boolean | null, text: string }} Rule
 * @typedef {{ points: Point[], rules: Rule[] }} Review
 */

/** Milliseconds between two questions of how far a review has got. */
const POLL = 250;

/**
 * @param {number} id The game.
 * @param {(share: number) => void} onProgress
 * @param {typeof call} [ask]
 * @returns {Promise<Review>}
 */
export async function fetchReview(id, onProgress, ask = call) {
  // If the server is lost, the review's own call says so.
  const poll = () => call("play/reviewing", { id }).then(({ share }) => share && onProgress(share), () => {});
  const timer = setInterval(poll, POLL);
  try {
    return await ask("play/review", { id });
  } finally {
    clearInterval(timer);
  }
}

/** @param {Rule} rule */
function verdict({ title, kept, text }) {
  const [kind, word] = kept === null ? ["", "Game ended first"] : kept ? ["good", "Kept"] : ["bad", "Not kept"];
  return h("li", {}, h("span", {}, h("b", {}, title), h("small", {}, text)), h("span", { class: `tag ${kind}` }, word));
}

/** @param {Table} table @param {number} id The game. @param {() => Promise<unknown>} leave Shows the game again. */
export async function review(table, id, leave) {
  table.say({ tone: "plain", text: "Going through the game…" });
  const bar = h("progress", { "aria-label": "Review", value: "0" });
  fill(table.extra, bar);
  const { points, rules } = await fetchReview(id, (share) => (bar.value = share), table.call.bind(table)).finally(() => bar.remove());
  const back = table.button("Back to the game", leave);

  /** @param {Point} point */
  async function retry({ ply, played }) {
    const ask = async (args = {}) => table.show(await call("play/retry", { id, ply, ...args }), Infinity, played);
    await ask();
    [table.onMove, table.refresh] = [(move) => ask({ move }), ask];
    table.scrollToTop();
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
    h("h2", {}, "Turning points, as the engine judges"),
    points.length ? h("ul", { class: "findings" }, ...points.map(row)) : h("p", {}, "It found no serious mistake."),
    points.length > 0 && h("small", {}, "They come back as ", h("a", { href: "/puzzles#mine" }, "puzzles of your own"), "."),
    rules.length > 0 && h("h2", {}, "The golden rules"),
    h("ul", { class: "findings" }, ...rules.map(verdict)),
  );
  fill(table.actions, back);
  table.say({ tone: "plain", text: points.length ? "Retry a turning point, and find a better move." : "The review is ready." });
}
