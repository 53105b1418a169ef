import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { InputError } from "../../core/errors.ts";

const ON_PATH = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "microsoft-edge"];
const ON_MACOS = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);
const ON_WINDOWS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

/** The path of Chrome, Chromium or Edge. Where there is none, Chromium is installed first. */
export async function findOrInstallBrowser(): Promise<string> {
  const named = process.env.WINNOW_BROWSER;
  if (named) {
    if (existsSync(named)) return named;
    throw new InputError(
      `WINNOW_BROWSER is ${named}, and there is no such file. Set it to Chrome's program, or unset it.`,
    );
  }
  const found = await findBrowser();
  if (found) return found;

  console.error(
    "Found no Chrome or Chromium, so installing Chromium. To use a browser of your own, set WINNOW_BROWSER.",
  );
  install();
  const installed = await findBrowser();
  if (installed) return installed;
  throw new Error("Could not install Chromium. Install Chrome or Chromium, or set WINNOW_BROWSER to its program.");
}

async function findBrowser(): Promise<string | undefined> {
  const { chromium } = await import("playwright-core");
  const { PATH = "", PROGRAMFILES, LOCALAPPDATA, "PROGRAMFILES(X86)": programFiles32 } = process.env;
  const windowsFolders = [PROGRAMFILES, programFiles32, LOCALAPPDATA].filter((folder) => folder !== undefined);
  return [
    ...ON_PATH.flatMap((name) =>
      PATH.split(delimiter)
        .filter(Boolean)
        .map((folder) => join(folder, name)),
    ),
    ...ON_MACOS,
    ...ON_WINDOWS.flatMap((path) => windowsFolders.map((folder) => join(folder, path))),
    chromium.executablePath(),
  ].find(existsSync);
}

function install(): void {
  // Their output goes to standard error: standard output is the result's.
  const run = (program: string, ...args: string[]): unknown =>
    spawnSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  const root = process.getuid?.() === 0;
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));

  // Root is usually in a container, which also lacks the system libraries that the distribution's package brings.
  if (root && debian) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium");
  } else {
    const playwright = join(dirname(createRequire(import.meta.url).resolve("playwright-core/package.json")), "cli.js");
    run(process.execPath, playwright, "install", "--no-shell", ...(root ? ["--with-deps"] : []), "chromium");
  }
}
