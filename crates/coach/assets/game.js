// One game on the board: against a level, or from a file.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { review } from "./review.js";
import { Table, beat } from "./table.js";

/**
 * @import { Scene } from "./api.js"
 * @typedef {{ id: number, level: number | null, opponent: string, scene: Scene, over: boolean, waiting: boolean, hints: boolean, undoable: boolean }} Game
 */

/** A game from a file opens on its review. @param {number} id */
export async function game(id) {
  /** @type {Game} */
  let view = await call("play/show", { id });
  const isImported = view.level === null;
  const ask = async (/** @type {string} */ name, args = {}) => show(await table.call(`play/${name}`, { id, ...args }));
  const move = (/** @type {string} */ text) => ask("move", { ply: view.scene.frames.length - 1, move: text });
  const refresh = () => ask("show");
  /** @type {Table} */
  const table = new Table(move, refresh);

  const hint = table.button("Hint", async () => table.hint(await table.call("play/hint", { id })), "primary");
  const back = table.button("Take back", () => ask("back"));
  const resign = table.button("Resign", async () => {
    const stay = table.button("Play on", () => show(view), "primary");
    fill(table.actions, stay, table.button("Yes, resign", () => ask("resign")));
    table.say({ tone: "plain", text: "Give this game up?" });
    stay.focus({ preventScroll: true });
  });
  const startReview = () => review(table, id, refresh);
  const look = table.button("Review", startReview, "primary");
  const fresh = h("a", { class: "button", href: isImported ? "/games" : "/play#new" }, isImported ? "All games" : "New game");
  const download = h("a", { href: `/games/${id}.pgn`, download: `plylab-${id}.pgn` }, "Download PGN");

  /** @param {Game} next */
  async function show(next) {
    view = next;
    [table.onMove, table.refresh] = [move, refresh];
    back.disabled = !view.undoable;
    const buttons = view.over ? [look, fresh, ...(isImported ? [] : [back])] : [...(view.hints ? [hint] : []), back, resign, fresh];
    // Buttons that stay are left in place, so that they keep the focus.
    if (buttons[0] !== table.actions.firstChild) fill(table.actions, ...buttons);
    fill(table.extra);
    await table.show(view.scene, Infinity);
    if (view.waiting) {
      const [reply] = await Promise.all([call("play/reply", { id }), beat()]);
      await show(reply);
    }
  }

  const title = isImported ? `Against ${view.opponent}` : view.opponent.replace(/^l/, "L");
  fill(table.header, h("div", { class: "title" }, h("h1", {}, title), download));
  table.run(() => show(view).then(isImported ? startReview : undefined));
  return table.element;
}
