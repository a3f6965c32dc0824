// What every section shares: the board, the coach's note, the move list and the box for typed moves.

import { Refusal, call } from "./api.js";
import { Board } from "./board.js";
import { button, h } from "./dom.js";
import { Moves } from "./moves.js";

/**
 * @import { Hint, Note, Scene } from "./api.js"
 * @import { Gate } from "./board.js"
 */

/** Milliseconds between the learner's move and the answer to it, so that both can be seen. */
const BEAT = 350;
/** A request that takes longer than this many milliseconds says what it is waiting for. */
const PATIENCE = 1200;
/** Milliseconds between tries to reach a server that does not answer. */
const REDIAL = 2000;
/** @type {Record<string, number>} */
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
/** @type {Note} */
const EARLIER = { tone: "plain", text: "This is an earlier position, so you cannot move here." };

export const beat = () => new Promise((resolve) => setTimeout(resolve, BEAT));

export class Table {
  board = new Board((uci) => this.#submit(uci));
  /** What the section has to say above the note, and its buttons below. */
  header = h("div", { class: "about" });
  task = h("p", { class: "task", tabindex: "-1" });
  actions = h("div", { class: "actions" });
  extra = h("div", { class: "extra" });
  /** Gets what the learner dragged or typed. @type {(move: string) => Promise<unknown>} */
  onMove;
  /** Shows how things stand on the server, after another tab or a lost connection. @type {() => Promise<unknown>} */
  refresh;
  /** What to say if the answer to a move takes long. */
  waiting = "";

  #note = h("p", { class: "note", role: "status" });
  /** The ways past what keeps the learner from moving. */
  #resume = button("Back to the current position", () => this.#browse(Infinity), { class: "way", hidden: true });
  #again = button("Try again", () => this.run(this.refresh), { class: "way primary", hidden: true });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #moves = new Moves((index) => this.#browse(index));
  #entry = h("input", { "aria-label": "Type a move", placeholder: "Type a move", title: "Like e4, Nf3, O-O or g1f3", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: "16" });
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Note | null} */
  #said = null;
  /** A move to keep in view as the one that went wrong. */
  #mistake = "";
  /** The index of the frame on the board. */
  #at = 0;
  #isBusy = false;
  /** @type {Promise<void>} */
  #running = Promise.resolve();
  #redial = 0;

  /** @param {(move: string) => Promise<unknown>} onMove @param {() => Promise<unknown>} refresh */
  constructor(onMove, refresh) {
    this.onMove = onMove;
    this.refresh = refresh;
    const form = h("form", {}, this.#entry);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(this.#entry.value);
    });
    const stepper = (/** @type {string} */ sign, /** @type {string} */ name, /** @type {number} */ step) =>
      button(sign, () => this.#browse(this.#at + step), { "aria-label": name, title: name, "data-repeats": true });
    const flip = button("Flip", () => this.board.flip(), { "aria-label": "Flip the board" });
    const tools = h("div", { class: "tools" }, form, stepper("‹", "Previous move", -1), stepper("›", "Next move", 1), flip);
    const parts = [this.header, this.task, this.#spoken, this.#note, this.#resume, this.#again, this.actions, this.extra, this.#moves.element, tools];
    this.element = h("div", { class: "table" }, this.board.element, h("div", { class: "panel" }, ...parts));
    document.onkeydown = (event) => {
      const isTaken = event.defaultPrevented || event.altKey || /** @type {Element} */ (event.target).closest("input, select");
      const step = STEP_KEYS[event.key];
      if (!step || isTaken || !this.element.isConnected) return;
      event.preventDefault();
      this.#browse(this.#at + step);
    };
  }

  /**
   * A call that the server turns down if things no longer stand as they are shown here.
   * @template T
   * @param {string} name
   * @param {object} [args]
   * @returns {Promise<T>}
   */
  call(name, args = {}) {
    return call(name, { ...args, seen: this.#scene?.stamp });
  }

  /**
   * Shows a scene. The moves after frame `from` are played one at a time.
   * @param {Scene} scene
   * @param {number} [from] By default, the frame after the last one that was there.
   * @param {string} [mistake] A move to draw in red while the learner is to move.
   */
  async show(scene, from = this.#scene?.frames.length ?? Infinity, mistake = "") {
    if (scene.side !== this.#scene?.side) this.board.flip(scene.side === "black");
    [this.#scene, this.#mistake] = [scene, mistake];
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
    this.#said = note;
    this.#write(note);
  }

  /** Brings the board and the note into view on a small screen. */
  scrollToTop() {
    scrollTo(0, 0);
    this.#note.parentElement?.scrollTo(0, 0);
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
  run(work, waiting, gate = "locked") {
    if (!this.#isBusy) this.#running = this.#exchange(work, waiting, gate);
    return this.#running;
  }

  /** The same, but after the one that is under way. @param {() => Promise<unknown>} work @param {string} [waiting] */
  async runNext(work, waiting) {
    while (this.#isBusy) await this.#running;
    await this.run(work, waiting);
  }

  /** A button whose action is an exchange. @param {string} label @param {() => Promise<unknown>} work @param {string} [kind] */
  button(label, work, kind = "") {
    return button(label, () => this.run(work), { class: kind });
  }

  /** @param {() => Promise<unknown>} work @param {string | undefined} waiting @param {Gate} gate */
  async #exchange(work, waiting, gate) {
    this.#setGate(gate);
    clearTimeout(this.#redial);
    const timer = waiting ? setTimeout(() => this.say({ tone: "plain", text: waiting }), PATIENCE) : undefined;
    try {
      await work().catch((error) => this.#catchUp(error));
      this.#again.hidden = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      clearTimeout(timer);
      await this.#refuse(error);
    } finally {
      clearTimeout(timer);
      this.#setGate("open");
    }
  }

  /** @param {unknown} error */
  async #catchUp(error) {
    if (!(error instanceof Refusal && error.isStale)) throw error;
    this.board.admit("locked");
    await this.refresh();
    this.say({ tone: "plain", text: `This had moved on, perhaps in another tab. ${this.#said?.text ?? ""}` });
  }

  /** @param {Refusal} refusal */
  async #refuse({ message, isFault, isUnanswered }) {
    await this.#linger({ tone: "bad", text: message });
    this.#step(Infinity);
    this.#again.hidden = !isFault;
    if (isUnanswered) this.#redial = setTimeout(() => this.element.isConnected && this.run(this.refresh), REDIAL);
  }

  /** @param {Gate} gate */
  #setGate(gate) {
    this.#isBusy = gate !== "open";
    this.element.classList.toggle("busy", this.#isBusy);
    this.board.admit(gate);
  }

  /** @param {Note | null} note */
  #write(note) {
    this.#note.className = `note ${note?.tone ?? ""}`;
    if (this.#note.textContent !== (note?.text ?? "")) this.#note.textContent = note?.text ?? "";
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
    if (this.#at < this.#scene.frames.length - 1) return this.#write({ ...EARLIER, tone: "bad" });
    this.#entry.value = "";
    this.run(() => this.onMove(move), this.waiting, "queue");
  }

  /** Steps through the moves, at the learner's wish. @param {number} index */
  #browse(index) {
    if (this.#isBusy || !this.#scene) return;
    this.#step(index);
    const isEarlier = this.#scene.legal.length > 0 && this.#at < this.#scene.frames.length - 1;
    this.#write(isEarlier ? EARLIER : this.#said);
    this.#resume.hidden = !isEarlier;
  }

  /** Puts a frame on the board. @param {number} index @param {number} [listed] The last frame to list. */
  #step(index, listed = Infinity) {
    if (!this.#scene) return;
    const { frames, side, legal, castling } = this.#scene;
    this.#at = Math.max(0, Math.min(index, frames.length - 1));
    const isOpen = this.#at === frames.length - 1 && legal.length > 0;
    this.board.show(frames[this.#at], side, isOpen ? legal : [], castling);
    if (isOpen && this.#mistake) this.board.arrows.toggle(this.#mistake, "bad");
    this.#resume.hidden = true;
    const spoken = frames[this.#at].last?.spoken ?? "";
    if (this.#spoken.textContent !== spoken) this.#spoken.textContent = spoken;
    this.#moves.show(frames.slice(0, listed + 1), this.#at);
  }
}
