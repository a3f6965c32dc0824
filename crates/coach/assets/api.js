// The server's calls and what they give. Every rule of chess is on the other side of this file.

/**
 * @typedef {"white" | "black"} Color
 * @typedef {{ tone: "plain" | "good" | "bad", text: string }} Note
 * @typedef {{ uci: string, san: string, number: number, spoken: string }} Played
 * @typedef {{ board: string, turn: Color, check: string | null, last: Played | null }} Frame
 * @typedef {{ frames: Frame[], side: Color, legal: string[], note: Note | null }} Scene
 * @typedef {{ uci: string, text: string }} Hint
 */

/** The status of a request from a page that is behind, as a second tab can be. */
export const STALE = 409;

/** A request that was turned down, with a sentence for the learner. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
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
  const response = await fetch(`/api/${name}`, { method: "POST", body }).catch(() => {
    throw new Refusal("The server does not answer. Is plylab serve still running?", 0);
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}
