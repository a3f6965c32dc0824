// What every section shares: the board, the coach's note, the move list and the box for typed moves.

import { Refusal, STALE } from "./api.js";
import { Board } from "./board.js";
import { button, fill, h } from "./dom.js";

/**
 * @import { Hint, Note, Scene } from "./api.js"
 * @import { Gate } from "./board.js"
 */

/** Milliseconds between the learner's move and the answer to it, so that both can be seen. */
const BEAT = 350;
/** A request that takes longer than this many milliseconds says what it is waiting for. */
const PATIENCE = 1200;
/** @type {Record<string, number>} */
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export const beat = () => new Promise((resolve) => setTimeout(resolve, BEAT));

export class Table {
  board = new Board((uci) => this.#submit(uci));
  /** What the section has to say above the note, and its buttons below. */
  header = h("div", { class: "about" });
  actions = h("div", { class: "actions" });
  extra = h("div", { class: "extra" });
  /** Gets what the learner dragged or typed. @type {(move: string) => Promise<unknown>} */
  onMove;
  /** What to say if the answer to a move takes long. */
  waiting = "";

  #note = h("p", { class: "note", role: "status" });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #moves = h("ol", { class: "moves", "aria-label": "Moves" });
  #entry = h("input", { "aria-label": "Type a move", placeholder: "Type a move", title: "Like e4, Nf3, O-O or g1f3", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: "16" });
  /** @type {Scene | null} */
  #scene = null;
  /** The index of the frame on the board. */
  #at = 0;
  #isBusy = false;

  /** @param {(move: string) => Promise<unknown>} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    const form = h("form", {}, this.#entry);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(this.#entry.value);
    });
    const tools = h(
      "div",
      { class: "tools" },
      form,
      button("‹", () => this.#browse(this.#at - 1), { "aria-label": "Previous move", title: "Previous move" }),
      button("›", () => this.#browse(this.#at + 1), { "aria-label": "Next move", title: "Next move" }),
      button("Flip", () => this.board.flip(), { "aria-label": "Flip the board" }),
    );
    const panel = h("div", { class: "panel" }, this.header, this.#spoken, this.#note, this.actions, this.extra, this.#moves, tools);
    this.element = h("div", { class: "table" }, this.board.element, panel);
    new ResizeObserver(() => this.#scrollToCurrent()).observe(this.#moves);
    document.onkeydown = (event) => {
      const isTaken = event.defaultPrevented || event.altKey || /** @type {Element} */ (event.target).closest("input, select");
      const step = STEP_KEYS[event.key];
      if (!step || isTaken) return;
      event.preventDefault();
      this.#browse(this.#at + step);
    };
  }

  /**
   * Shows a scene. The moves after frame `from` are played one at a time.
   * @param {Scene} scene
   * @param {number} [from] By default, the frame after the last one that was there.
   */
  async show(scene, from = this.#scene?.frames.length ?? Infinity) {
    if (scene.side !== this.#scene?.side) this.board.flip(scene.side === "black");
    this.#scene = scene;
    const last = scene.frames.length - 1;
    if (from > last && scene.note?.tone === "bad") await this.#linger(scene.note);
    for (let at = from; at < last; at++) {
      this.#step(at, at);
      await beat();
    }
    this.#step(last);
    this.say(scene.note);
  }

  /** @param {Note | null} note */
  say(note) {
    this.#note.className = `note ${note?.tone ?? ""}`;
    this.#note.textContent = note?.text ?? "";
  }

  /** @param {Hint} hint */
  hint({ uci, text }) {
    this.#step(Infinity);
    this.board.arrows.toggle(uci, "good");
    this.say({ tone: "plain", text });
  }

  /**
   * Runs one exchange with the server, unless one is under way, and shows a refusal.
   * @param {() => Promise<unknown>} work
   * @param {string} [waiting] What to say if it takes long.
   * @param {Gate} [gate] What the board does with a move in the meantime.
   */
  async run(work, waiting, gate = "locked") {
    if (this.#isBusy) return;
    this.#setGate(gate);
    const timer = waiting ? setTimeout(() => this.say({ tone: "plain", text: waiting }), PATIENCE) : undefined;
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status === STALE) location.reload();
      await this.#linger({ tone: "bad", text: error.message });
      this.#step(Infinity);
    } finally {
      clearTimeout(timer);
      this.#setGate("open");
    }
  }

  /** A button whose action is an exchange. @param {string} label @param {() => Promise<unknown>} work @param {string} [kind] */
  button(label, work, kind = "") {
    return button(label, () => this.run(work), { class: kind });
  }

  /** @param {Gate} gate */
  #setGate(gate) {
    this.#isBusy = gate !== "open";
    this.element.classList.toggle("busy", this.#isBusy);
    this.board.admit(gate);
  }

  /** Leaves a wrong move on the board for long enough to be seen, and drops one that was to follow it. @param {Note} note */
  async #linger(note) {
    this.say(note);
    this.board.admit("locked");
    if (this.board.isAhead) await beat();
  }

  /** @param {string} move */
  #submit(move) {
    if (this.#isBusy) return;
    if (!this.#scene?.legal.length) return this.#step(Infinity);
    this.#entry.value = "";
    this.run(() => this.onMove(move), this.waiting, "queue");
  }

  /** Steps through the moves, at the learner's wish. @param {number} index */
  #browse(index) {
    if (!this.#isBusy) this.#step(index);
  }

  /** Puts a frame on the board. @param {number} index @param {number} [listed] The last frame to list. */
  #step(index, listed = Infinity) {
    if (!this.#scene) return;
    const { frames, side, legal } = this.#scene;
    this.#at = Math.max(0, Math.min(index, frames.length - 1));
    this.board.show(frames[this.#at], side, this.#at === frames.length - 1 ? legal : []);
    const spoken = frames[this.#at].last?.spoken ?? "";
    if (this.#spoken.textContent !== spoken) this.#spoken.textContent = spoken;

    const hadFocus = this.#moves.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const rows = [];
    for (const [at, { last, turn }] of frames.slice(0, listed + 1).entries()) {
      if (!last) continue;
      if (turn === "black" || !rows.length) rows.push(h("li", {}, h("span", {}, `${last.number}.`)));
      const attributes = { class: `then-${turn}`, "aria-label": last.spoken, "aria-current": at === this.#at && "step" };
      rows[rows.length - 1].append(button(last.san, () => this.#browse(at), attributes));
    }
    fill(this.#moves, ...rows);
    const current = this.#moves.querySelector("[aria-current]");
    if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
    this.#scrollToCurrent();
  }

  #scrollToCurrent() {
    const current = this.#moves.querySelector("[aria-current]");
    if (current instanceof HTMLElement) this.#moves.scrollTop = current.offsetTop - this.#moves.clientHeight / 2;
  }
}
