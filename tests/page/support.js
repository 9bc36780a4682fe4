// Starting `civmod map` on a copy of a fixture, with a browser on its page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const ROOT = path.resolve(import.meta.dirname, "../..");
const PROGRAM = process.env.CIVMOD ?? path.join(ROOT, "target/debug/civmod");
const ENVIRONMENT = { CIVMOD_GAME: "builtin", CIVMOD_CACHE_DIR: path.join(ROOT, "target/tmp/cache"), ...process.env };

export function launchBrowser() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(fs.existsSync);
  return chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-quic"] });
}

export const fixture = (name) => fs.readFileSync(path.join(ROOT, "fixtures", name), "utf8");

/** Opens `scenario` in a copy of the Scriptorium mod. With null, the file does not exist. */
export async function openMap(browser, scenario, options = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "civmod-map-"));
  fs.cpSync(path.join(ROOT, "fixtures/mods/scriptorium"), folder, { recursive: true });
  const file = path.join(folder, "city.scenario.toml");
  if (scenario !== null) fs.writeFileSync(file, scenario);
  const run = { cwd: folder, env: ENVIRONMENT };
  const server = spawn(PROGRAM, ["map", "--no-open", file], { ...run, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.goto(address);
  const tile = (x, y) => page.locator(`[data-at="${x},${y}"]`);
  return {
    page,
    folder,
    file,
    server,
    faults,
    tile,
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** Waits until that part of the page has the text. */
    sees: (selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor(),
    async pick(title) {
      await page.locator("#search").fill(title);
      await page.locator(".list:not([hidden]) button").first().click();
    },
    async save() {
      await page.locator("#save").click();
      await page.locator("#saved").getByText("Saved", { exact: true }).waitFor();
      return fs.readFileSync(file, "utf8");
    },
    evaluate: (...more) => JSON.parse(execFileSync(PROGRAM, ["eval", file, "--format", "json", ...more], run)),
    change(name, from, to) {
      const changed = path.join(folder, name);
      fs.writeFileSync(changed, fs.readFileSync(changed, "utf8").replace(from, to));
    },
    async close() {
      await page.close();
      server.kill();
      if (server.exitCode === null && server.signalCode === null) await once(server, "exit");
      fs.rmSync(folder, { recursive: true });
    },
  };
}
