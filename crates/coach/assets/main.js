// Shows the section that the path names. What follows `#` picks a lesson, a game or a drill in it.

import { ignoreSecondClicks } from "./clicks.js";
import { button, h } from "./dom.js";
import { endgames } from "./endgames.js";
import { games } from "./games.js";
import { suggest } from "./home.js";
import { learn } from "./learn.js";
import { play } from "./play.js";
import { puzzles } from "./puzzles.js";

/** @type {Record<string, (choice: string) => Promise<HTMLElement>>} */
const SECTIONS = { "/learn": learn, "/play": play, "/puzzles": puzzles, "/endgames": endgames, "/games": games };

/** @param {Error} error */
function failure({ message }) {
  return h("div", { class: "page narrow" }, h("p", { class: "note bad", role: "alert" }, message), h("p", {}, button("Try again", route)));
}

async function route() {
  const [section, link, hash] = [SECTIONS[location.pathname], document.querySelector(`nav a[href="${location.pathname}"]`), location.hash];
  const place = document.querySelector(".next");
  if (!section && place) await suggest(place).catch((error) => place.replaceChildren(failure(error)));
  if (!section || !link) return;
  link.setAttribute("aria-current", "page");
  document.title = `${link.textContent} · plylab`;
  const main = document.querySelector("main");
  main?.replaceChildren();
  const page = await section(hash.slice(1)).catch(failure);
  if (hash === location.hash) main?.replaceChildren(page);
}

ignoreSecondClicks();
addEventListener("hashchange", route);
// The Back button may bring a page back as it was left.
addEventListener("pageshow", (event) => event.persisted && route());
route();
