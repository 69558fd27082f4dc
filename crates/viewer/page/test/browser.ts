// What the browser tests share. CHROMIUM names the browser if it is not on PATH, and PASSERBY a program that is built.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { chromium, type Page } from "playwright-core";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const found = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  assert.ok(found, "install Chromium, or set CHROMIUM to its path");
  return found;
}

/** Builds with the features that `cargo test --workspace` uses. Any other choice compiles the engine again. */
export function built(name: "passerby" | "synthetic"): string {
  const targets = ["--workspace", "--bin", "passerby", "--example", "synthetic"];
  const messages = execFileSync("cargo", ["build", "-q", ...targets, "--message-format=json"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const found = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { target?: { name: string }; executable?: string })
    .find((message) => message.target?.name === name && message.executable);
  assert.ok(found?.executable, `cargo built no ${name}`);
  return found.executable;
}

export function program(): string {
  return (process.env.PASSERBY ??= built("passerby"));
}

export function scratchFolder(context: TestContext): string {
  const dir = mkdtempSync(join(tmpdir(), "passerby-"));
  context.after(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** `trouble` gathers errors, dialogs, and requests for anything that does not start with `own`. */
export async function openBrowser(context: TestContext, own: string): Promise<{ page: Page; trouble: string[] }> {
  const offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-accelerated-2d-canvas",
      "--disable-gpu-compositing",
      ...offline,
    ],
  });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const trouble: string[] = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("dialog", (dialog) => trouble.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(own) || trouble.push(`request: ${request.url()}`));
  return { page, trouble };
}

export async function shows(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText: text }).first().waitFor();
}
