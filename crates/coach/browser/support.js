// Starts a server of the test's own, and drives its page in headless Chromium, or in Firefox if
// PLYLAB_BROWSER says so.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const PLYLAB = process.env.PLYLAB_BIN ?? fileURLToPath(new URL("../../../target/release/plylab", import.meta.url));
const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const IS_FIREFOX = process.env.PLYLAB_BROWSER === "firefox";

/** The program that `variable` names, or else the first of `names` on the PATH. @param {string} variable @param {string[]} names */
function find(variable, ...names) {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env[variable] ?? onPath.find((path) => existsSync(path)) ?? assert.fail(`${names[0]} is not on the PATH; set ${variable}`);
}

export function launch() {
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: find("FIREFOX", "firefox", "firefox-esr") });
  return chromium.launch({ executablePath: find("CHROMIUM", "chromium"), args: QUIET });
}

/** Starts a command that serves a page. @param {string[]} command */
export async function listen(command, port = "0") {
  const server = spawn(PLYLAB, [...command, "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(`${url}`, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { url: `${url}`, kill: () => (server.kill("SIGKILL"), ended) };
}

/** @param {string} folder @param {string} [port] */
const serve = (folder, port) => listen(["serve", "--seed", "1", "--data-dir", folder], port);

/** A game against level 500 with White, as `progress.json` keeps it. @param {string} moves */
export const savedGame = (moves) => ({ side: "white", level: 500, seed: 1, date: "2026.01.01", moves: moves.split(" "), resigned: false });

/** One learner: a new data folder, a server and a page, until the test ends. */
export class Learner {
  /** @param {import("node:test").TestContext} test @param {Browser} browser @param {BrowserContextOptions} [options] */
  static async arrive(test, browser, options = {}) {
    const folder = mkdtempSync(join(tmpdir(), "plylab-"));
    const context = await browser.newContext({ viewport: { width: 1180, height: 720 }, ...options });
    const learner = new Learner(await context.newPage(), folder, await serve(folder));
    /** @type {Error[]} */
    const errors = [];
    context.setDefaultTimeout(60_000);
    context.on("weberror", (fault) => errors.push(fault.error()));
    test.after(async () => {
      await context.close();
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

  /** The same learner in another tab. @param {string} path */
  async secondTab(path) {
    const tab = new Learner(await this.page.context().newPage(), this.folder, this.server);
    await tab.open(path);
    return tab;
  }

  /** Kills the server if it runs, and starts it on the same port. @param {object} [progress] What it is to find saved. */
  async restart(progress) {
    await this.server.kill();
    if (progress) writeFileSync(join(this.folder, "progress.json"), JSON.stringify({ format: 1, ...progress }));
    this.server = await serve(this.folder, new URL(this.server.url).port);
  }

  saved() {
    return JSON.parse(readFileSync(join(this.folder, "progress.json"), "utf8"));
  }

  /** Opens a game with White after these moves, so that a test does not depend on a level's choices. @param {string} moves */
  async resumeGame(moves) {
    await this.restart({ games: [savedGame(moves)] });
    await this.open("play#1");
  }

  /** Keeps the page's calls of this name from the server, until the function that this gives is called. @param {string} name */
  async hold(name) {
    const gate = await this.page.evaluateHandle((name) => {
      const [send, { promise, resolve }] = [fetch, Promise.withResolvers()];
      window.fetch = (path, options) => (path.endsWith(name) ? promise.then(() => send(path, options)) : send(path, options));
      return { resolve };
    }, name);
    return () => gate.evaluate(({ resolve }) => resolve());
  }

  /** Two clicks on one spot, with time for the server to answer the first. @param {import("playwright-core").Locator} target */
  async doubleClick(target) {
    await target.hover();
    for (const clickCount of [1, 2]) {
      await this.page.mouse.down({ clickCount });
      await this.page.mouse.up({ clickCount });
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
    await this.settle();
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
