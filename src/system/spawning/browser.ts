// Starts an installed browser with no window, and talks to it in Chrome's DevTools protocol.

import { attempt } from "../../util/errors.ts";
import { deadlineIn, waitUntil } from "../../util/time.ts";
import { signalBlindly } from "../processes/signals.ts";
import { builtin } from "../runtime/builtins.ts";
import { isWindows } from "../runtime/globals.ts";
import { findProgram, shellCommand } from "./spawn.ts";

// deno-fmt-ignore
const PROGRAMS = [
  "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge",
  ...["Google Chrome", "Chromium", "Microsoft Edge"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
];
const ON_WINDOWS = [
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

// deno-fmt-ignore
const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--no-first-run", "--disable-gpu", "--disable-dev-shm-usage",
  "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
  "--disable-breakpad", "--mute-audio", "--use-mock-keychain", "--password-store=basic",
  "--ignore-certificate-errors", "--no-startup-window",
];

/**
 * The browser exits when its pipe closes, and this shell then ends its helpers and deletes its profile.
 * So nothing is left however we end, even by SIGKILL.
 */
const THEN_CLEAN_UP = 'profile=$1; shift; "$@"; trap "" TERM; kill 0; ' +
  'for _ in 1 2 3; do command -p rm -rf "$profile"; command -p sleep 0.1; done';

/** The parameters or the result of a message, which may have any form. */
// deno-lint-ignore no-explicit-any
export type Fields = Record<string, any>;

/** A running browser. */
export interface Browser {
  /** Sends a command, to a page if `sessionId` is given. Rejects if it fails, or the browser has ended. */
  send(method: string, params?: object, sessionId?: string): Promise<Fields>;
  /** Is told of every event. */
  listeners: Set<(method: string, params: Fields, sessionId?: string) => void>;
  /** Ends it, and deletes its profile. */
  close(): Promise<void>;
}

/** The path of this browser or, with none given, of an installed Chrome, Chromium or Edge. */
export function findBrowser(given: string | undefined): string | undefined {
  const { env } = globalThis.process;
  const installed = [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA]
    .flatMap((folder) => folder ? ON_WINDOWS.map((path) => `${folder}/${path}`) : []);
  for (const name of given ? [given] : isWindows() ? installed : PROGRAMS) {
    const path = attempt(() => findProgram([name], { cwd: ".", env }));
    if (path) return path;
  }
  return undefined;
}

function launch(program: string, flags: string[]): Browser {
  const fs = builtin("fs");
  // Chromium makes a socket below its temporary folder, and aborts if that path is too long for one.
  const given = builtin("os").tmpdir();
  const parent = isWindows() || new TextEncoder().encode(given).length < 40 ? given : "/tmp";
  const profile = fs.mkdtempSync(builtin("path").join(parent, "is-ai-agent-"));
  const command = [program, ...FLAGS, ...flags, `--user-data-dir=${profile}`];
  const [file = "", ...args] = isWindows()
    ? command
    : shellCommand(THEN_CLEAN_UP, profile, ...command);
  const child = builtin("child_process").spawn(file, args, {
    // It would also keep caches and crash reports in these folders.
    env: {
      ...globalThis.process.env,
      TMPDIR: profile,
      XDG_CONFIG_HOME: profile,
      XDG_CACHE_HOME: profile,
    },
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    detached: !isWindows(),
  });
  const [, , stderr, input, output] = child.stdio as unknown as import("node:stream").Duplex[];
  const waiting = new Map<number, (message: Fields) => void>();
  const listeners: Browser["listeners"] = new Set();
  let lastId = 0;
  let unread = "";
  let complaints = "";
  let hasEnded = false;
  const ending = (): Fields => ({ error: { message: `it ended: ${complaints.trim()}` } });
  function onEnd(): void {
    hasEnded = true;
    for (const settle of waiting.values()) settle(ending());
  }
  child.on("error", onEnd).on("exit", onEnd);
  input?.on("error", () => {});
  stderr?.on("data", (text) => complaints = `${complaints}${text}`.slice(0, 2000));
  output?.on("error", () => {}).setEncoding("utf8").on("data", (text: string) => {
    const [first, ...rest] = text.split("\0");
    const texts = [unread + first, ...rest];
    unread = texts.pop() ?? "";
    for (const message of texts.map((each): Fields => attempt(() => JSON.parse(each)) ?? {})) {
      if (message.id) waiting.get(message.id)?.(message);
      else {listeners.forEach((listener) =>
          listener(message.method, message.params, message.sessionId)
        );}
    }
  });
  return {
    listeners,
    async send(method, params, sessionId): Promise<Fields> {
      const id = ++lastId;
      input?.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
      const { result, error } = hasEnded
        ? ending()
        : await new Promise<Fields>((it) => waiting.set(id, it));
      waiting.delete(id);
      if (error) throw new Error(error.message);
      return result;
    },
    async close(): Promise<void> {
      const { pid } = child;
      // It is killed outright, so that a page gets no chance to send anything as it closes.
      if (pid && !hasEnded) signalBlindly(pid, true, "SIGKILL");
      await waitUntil(() => hasEnded, deadlineIn(2000));
      for (const stream of [stderr, input, output]) stream?.destroy();
      const isRemoved = (): boolean =>
        !!attempt(() => (fs.rmSync(profile, { recursive: true, force: true }), true));
      await waitUntil(isRemoved, deadlineIn(2000));
    },
  };
}

/** Starts a browser with a throwaway profile. It keeps its sandbox unless that cannot run. Rejects if it does not start. */
export async function openBrowser(program: string, deadline: AbortSignal): Promise<Browser> {
  // Its sandbox refuses root, and needs namespaces that many containers withhold.
  let hasSandbox = globalThis.process.getuid?.() !== 0;
  while (true) {
    const browser = launch(program, hasSandbox ? [] : ["--no-sandbox"]);
    deadline.addEventListener("abort", browser.close);
    try {
      await browser.send("Browser.getVersion");
      return browser;
    } catch (error) {
      await browser.close();
      if (!hasSandbox || deadline.aborted || !/sandbox|namespace/i.test(String(error))) throw error;
      hasSandbox = false;
    }
  }
}
