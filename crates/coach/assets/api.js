// The server's calls and what they give. Every rule of chess is on the other side of this file.

/**
 * @typedef {"white" | "black"} Color
 * @typedef {{ tone: "plain" | "good" | "bad", text: string }} Note
 * @typedef {{ uci: string, san: string, number: number, spoken: string }} Played
 * @typedef {{ board: string, turn: Color, check: string | null, last: Played | null }} Frame
 * @typedef {{ frames: Frame[], side: Color, legal: string[], castling: string[], note: Note | null, stamp: string | null }} Scene
 * @typedef {{ uci: string, text: string }} Hint
 */

/** A request that was turned down, with a sentence for the learner. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status That of HTTP, or 0 if no answer came. */
  constructor(message, status) {
    super(message);
    this.isUnanswered = status === 0;
    /** The same request may work later. */
    this.isFault = status === 0 || status >= 500;
    this.isGone = status === 404;
    /** The page is behind, as a second tab can be. */
    this.isStale = status === 409;
  }
}

/**
 * @template T
 * @param {string} name
 * @param {object} [args] Sent as JSON, or as it is if it is a file.
 * @returns {Promise<T>}
 */
export async function call(name, args = {}) {
  const body = args instanceof Blob ? args : JSON.stringify(args);
  const unanswered = () => Promise.reject(new Refusal("The server does not answer. Is plylab serve still running?", 0));
  const response = await fetch(`/api/${name}`, { method: "POST", body }).catch(unanswered);
  const answer = await response.json().catch(unanswered);
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}
