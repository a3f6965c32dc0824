// Games: the learner's own from a file, reviewed one after another while this page is open.

import { Refusal, call } from "./api.js";
import { button, fill, h } from "./dom.js";
import { game } from "./game.js";
import { details, gameList } from "./list.js";
import { deckCard } from "./missed.js";
import { fetchReview } from "./review.js";

/**
 * @import { Note } from "./api.js"
 * @import { Listed } from "./list.js"
 * @typedef {{ games: Listed[], largestFile: number }} Shelf
 * @typedef {{ note: Note, skipped: string[], players: string[] | null }} Outcome
 */

/** @param {string} choice A game's id. */
export async function games(choice) {
  if (/^\d+$/.test(choice)) return game(Number(choice));
  /** @type {Shelf} */
  let shelf = await call("games/list");
  let isReviewing = false;
  const [note, question, work, deck, list] = [h("p", { class: "note", role: "status" }), h("div"), h("div", { class: "work" }), h("div"), h("div")];

  /** @param {Note} said */
  function say({ tone, text }) {
    note.className = `note ${tone}`;
    note.textContent = text;
  }

  /** @param {unknown} error */
  function refuse(error) {
    if (!(error instanceof Refusal)) throw error;
    say({ tone: "bad", text: error.message });
  }

  /** @param {Blob[]} files @param {Record<string, string>} [who] */
  async function add([file, ...others], who) {
    fill(question);
    if (!file) return;
    if (others.length) return say({ tone: "bad", text: "Add one file at a time." });
    if (file.size > shelf.largestFile) {
      return say({ tone: "bad", text: `The page takes files of up to ${shelf.largestFile / 2 ** 20} MiB. Download fewer games.` });
    }
    say({ tone: "plain", text: "Reading the games…" });
    /** @type {Outcome} */
    const outcome = await call(who ? `games/load?${new URLSearchParams(who)}` : "games/load", file);
    say(outcome.note);
    if (!outcome.players) {
      fill(question, h("ul", {}, ...outcome.skipped.map((cause) => h("li", {}, h("small", {}, cause)))));
      return update();
    }
    const as = (/** @type {string} */ label, /** @type {Record<string, string>} */ answer) => button(label, () => add([file], answer).catch(refuse));
    const sides = outcome.players.length < 2 ? [as("White", { side: "white" }), as("Black", { side: "black" })] : [];
    fill(question, h("div", { class: "actions" }, ...outcome.players.map((player) => as(player, { player })), ...sides));
  }

  async function showDeck() {
    fill(deck, deckCard((await call("missed/show")).deck));
  }

  async function update() {
    shelf = await call("games/list");
    await showShelf();
  }

  async function showShelf() {
    fill(list, shelf.games.length > 0 && h("h2", {}, "Added games"), gameList(shelf.games, () => update().catch(refuse)));
    await showDeck();
    reviewAll();
  }

  async function reviewAll() {
    if (isReviewing) return;
    isReviewing = true;
    const isWaiting = (/** @type {Listed} */ it) => it.turningPoints === null && it.standing !== "Damaged";
    try {
      for (let done = 0, next; (next = shelf.games.find(isWaiting)) && page.isConnected; done++) {
        const all = done + shelf.games.filter(isWaiting).length;
        const bar = h("progress", { max: `${all}`, value: `${done}` });
        fill(work, h("label", {}, `Reviewing game ${done + 1} of ${all}…`, bar));
        await reviewOne(next.id, (share) => (bar.value = done + share));
      }
      fill(work);
    } catch (error) {
      refuse(error);
      fill(work, button("Go on reviewing", () => (say({ tone: "plain", text: "" }), update().catch(refuse))));
    } finally {
      isReviewing = false;
    }
  }

  /** @param {number} id @param {(share: number) => void} onProgress */
  async function reviewOne(id, onProgress) {
    const found = await fetchReview(id, onProgress).catch((error) => (error.isGone ? null : Promise.reject(error)));
    if (!found) return update();
    // Only its own line changes, so that a question in another stays open.
    for (const listed of shelf.games.filter((it) => it.id === id)) {
      listed.turningPoints = found.points.length;
      list.querySelector(`[data-game="${id}"] small`)?.replaceChildren(details(listed));
    }
    await showDeck();
  }

  const file = h("input", { type: "file", hidden: true });
  file.addEventListener("change", () => {
    add([...(file.files ?? [])]).catch(refuse);
    file.value = "";
  });
  const text = h("textarea", { "aria-label": "Games as PGN", placeholder: "Or paste a game: 1. e4 e5 2. Nf3 …", rows: "2", spellcheck: "false" });
  const choose = button("Choose a file…", () => file.click(), { class: "primary" });
  const paste = button("Add the pasted games", () => (text.value.trim() ? add([new Blob([text.value])]).catch(refuse) : text.focus()));
  const lead = "Drop a PGN file here, or your download from chess.com or Lichess. Each game gets a review, and the moves that you missed become puzzles.";
  const zone = h("div", { class: "drop" }, h("p", {}, lead), text, h("div", { class: "actions" }, choose, paste), file);
  const page = h("div", { class: "page narrow own" }, h("h1", {}, "Your own games"), zone, note, question, work, deck, list);
  // A file that is dropped beside the zone would otherwise take the page's place.
  document.ondragover = (event) => {
    if (page.isConnected) event.preventDefault();
  };
  document.ondrop = (event) => {
    if (!page.isConnected || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    add([...event.dataTransfer.files]).catch(refuse);
  };
  showShelf().catch(refuse);
  return page;
}
