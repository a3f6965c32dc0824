// The home screen's one next step. The rest of that screen is in index.html.

import { call } from "./api.js";
import { card, fill, h } from "./dom.js";
import { deckCard } from "./missed.js";

/**
 * @import { Deck } from "./missed.js"
 * @typedef {{ title: string, why: string, link: string, icon: string }} Step
 */

/** @param {Element} place */
export async function suggest(place) {
  /** @type {{ step: Step, deck: Deck }} */
  const { step, deck } = await call("next");
  const cards = h("div", { class: "cards" }, card(step.link, step.icon, step.title, step.why, false), deck.due > 0 && deckCard(deck));
  fill(place, h("h2", {}, "Your next step"), cards);
}
