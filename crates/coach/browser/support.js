// Starts a server of the test's own, and drives its page in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const PLYLAB = process.env.PLYLAB_BIN ?? fileURLToPath(new URL("../../../target/release/plylab", import.meta.url));
const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "chromium is not on the PATH; set CHROMIUM");
  return chromium.launch({ executablePath, args: QUIET });
}

/** Starts a command that serves a page. @param {string[]} command */
export async function listen(command) {
  const server = spawn(PLYLAB, [...command, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(`${url}`, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { url: `${url}`, kill: () => (server.kill("SIGKILL"), ended) };
}

/** @param {string} folder */
const serve = (folder) => listen(["serve", "--seed", "1", "--data-dir", folder]);

/** One learner: a new data folder, a server and a page, until the test ends. */
export class Learner {
  /** @param {import("node:test").TestContext} test @param {Browser} browser @param {BrowserContextOptions} [options] */
  static async arrive(test, browser, options = {}) {
    const folder = mkdtempSync(join(tmpdir(), "plylab-"));
    const page = await browser.newPage({ viewport: { width: 1180, height: 720 }, ...options });
    const learner = new Learner(page, folder, await serve(folder));
    /** @type {Error[]} */
    const errors = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error));
    test.after(async () => {
      await page.close();
      await learner.server.kill();
      rmSync(folder, { recursive: true });
      assert.deepEqual(errors, []);
    });
    return learner;
  }

  /** @param {Page} page @param {string} folder @param {Awaited<ReturnType<typeof serve>>} server */
  constructor(page, folder, server) {
    this.page = page;
    this.folder = folder;
    this.server = server;
  }

  async killAndRestart() {
    await this.server.kill();
    this.server = await serve(this.folder);
  }

  /** Opens a game with White after these moves, so that a test does not depend on a level's choices. @param {string} moves */
  async resumeGame(moves) {
    await this.server.kill();
    const game = { side: "white", level: 500, seed: 1, date: "2026.01.01", moves: moves.split(" "), resigned: false };
    writeFileSync(join(this.folder, "progress.json"), JSON.stringify({ format: 1, games: [game] }));
    this.server = await serve(this.folder);
    await this.open("play#1");
  }

  /** Keeps the level from answering, until the function that this gives is called. */
  async holdReply() {
    let release = () => {};
    const released = new Promise((resolve) => (release = () => resolve(null)));
    await this.page.route("**/play/reply", (route) => released.then(() => route.continue()));
    return release;
  }

  /** @param {string} path */
  async open(path) {
    await this.page.goto("about:blank");
    await this.page.goto(this.server.url + path);
    await this.settle();
  }

  /** Waits until the page has no request under way. */
  async settle() {
    await this.page.waitForSelector(".page, .table:not(.busy)");
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  async press(name) {
    await this.button(name).click();
    await this.settle();
  }

  /** @param {string} side @param {number} [level] */
  async startGame(side, level) {
    await this.open("play#new");
    await this.page.getByLabel(side).check();
    if (level) await this.page.getByLabel(`${level}`, { exact: true }).check();
    await this.button("Start the game").click();
    await this.page.waitForSelector(".table:not(.busy)");
  }

  /** @param {string} name */
  square(name) {
    return this.page.locator(`[data-square=${name}]`);
  }

  /** @param {string} from @param {string} to */
  async drag(from, to) {
    await this.square(from).hover();
    await this.page.mouse.down();
    await this.square(to).hover();
    await this.page.mouse.up();
    await this.settle();
  }

  /** A drag by a finger. @param {string} from @param {string} to */
  async swipe(from, to) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [type, name] of [["touchStart", from], ["touchMove", to]]) {
      const { x, y, width, height } = await this.square(name).boundingBox();
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2, y: y + height / 2 }] });
    }
    // A finger lifted at full speed is a fling, and Chromium spends the next tap on stopping it.
    await this.page.waitForTimeout(300);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** @param {string} move */
  async type(move) {
    await this.page.getByLabel("Type a move").fill(move);
    await this.page.keyboard.press("Enter");
    await this.settle();
  }

  /** Asks for a hint, and types the move that it names. */
  async followHint() {
    await this.press("Hint");
    await this.type((await this.note()).split(" ")[0]);
  }

  note() {
    return this.page.getByRole("status").innerText();
  }

  moves() {
    return this.page.locator(".moves button").allInnerTexts();
  }
}
