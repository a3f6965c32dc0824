// Endgames: the menu of drills, and one drill.

import { call } from "./api.js";
import { button, card, fill, h, plural } from "./dom.js";
import { Table } from "./table.js";

/**
 * @import { Scene } from "./api.js"
 * @typedef {{ id: string, title: string, icon: string, idea: string, goal: "mate" | "promote" | "draw" }} Drill
 * @typedef {{ scene: Scene, best: number | null, made: number, perfect: boolean }} Attempt
 */

const GOALS = { mate: "Give checkmate", promote: "Make a queen", draw: "Hold the draw" };
const PERFECT = "Your opponent plays perfectly, from a table of every position.";
const ENGINE = "With five pieces the full engine plays Black. It is strong but not perfect, so its opinion never ends the drill.";
const WAITING = "Working out every position of this ending. It takes a few seconds, the first time.";

/** @param {string} id */
export async function endgames(id) {
  /** @type {{ drill: Drill, done: number }[]} */
  const all = await call("endgames/list");
  const chosen = all.find(({ drill }) => drill.id === id);
  if (chosen) return practise(chosen.drill);
  const cards = all.map(({ drill, done }) =>
    card(`#${drill.id}`, drill.icon, drill.title, done ? `Done ${plural(done, "time")}` : GOALS[drill.goal], done > 0),
  );
  const lead = h("p", { class: "muted" }, "Being ahead wins nothing until you can finish. Start with the first three.");
  return h("div", { class: "page" }, h("h1", {}, "Endgames"), lead, h("div", { class: "cards" }, ...cards));
}

/** @param {Drill} drill */
function practise({ id, title, idea }) {
  const ask = async (/** @type {string} */ name, args = {}) => show(await table.call(`endgames/${name}`, { id, ...args }));
  const resume = async () => show(await call("endgames/start", { id }), Infinity);
  /** @type {Table} */
  const table = new Table((move) => ask("move", { move }), resume);
  const hint = table.button("Hint", async () => table.hint(await table.call("endgames/hint", { id })));
  const back = table.button("Take back", () => ask("back"));
  const fresh = button("New position", () => table.run(() => ask("start", { fresh: true }), WAITING));
  const count = h("span", { class: "muted" });

  /** @param {Attempt} attempt @param {number} [from] The frame to play on from. */
  async function show({ scene, best, made, perfect }, from) {
    count.textContent = plural(made, "move") + (best ? ` · best ${best}` : "");
    fill(table.extra, h("small", {}, perfect ? PERFECT : ENGINE));
    await table.show(scene, from);
    hint.disabled = !scene.legal.length;
    back.disabled = made === 0;
    back.className = scene.note?.tone === "bad" ? "primary" : "";
    fresh.className = scene.note?.tone === "good" ? "primary" : "";
  }

  fill(table.header, h("div", { class: "title" }, h("h1", {}, title), count), h("p", {}, idea));
  fill(table.actions, hint, back, fresh);
  table.waiting = WAITING;
  table.run(resume, WAITING);
  return table.element;
}
