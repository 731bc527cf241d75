// Loads one page in a browser, and notes what goes wrong in it.

import type { Browser, Fields } from "../../system/spawning/browser.ts";
import { sleep, waitUntil } from "../../util/time.ts";

/** A page is done after this long with none of its own requests open. */
const QUIET_MS = 250;
/** How long we wait for other origins, for requests that are no scripts, and for an edited script to be asked for. */
const OTHERS_MS = 2000;
const MOST_NOTICES = 5;

/**
 * Runs in the page before its scripts. A request that is refused would make the page report an error of
 * our making, so here a request that is no GET just never ends. It is still sent as far as `allowOnlyGet`,
 * which notes it and refuses it.
 */
const HOLD_BACK = `{
  const isGet = (method) => String(method).toUpperCase() === "GET";
  const { fetch } = globalThis, { open, send } = XMLHttpRequest.prototype, opened = new WeakMap();
  const holdBack = (input, init) => new Promise(() => fetch(input, init).catch(() => {}));
  globalThis.fetch = (input, init) =>
    (isGet(init?.method ?? input?.method ?? "GET") ? fetch : holdBack)(input, init);
  Object.assign(XMLHttpRequest.prototype, {
    open(...args) { opened.set(this, args); return open.apply(this, args); },
    send(...args) {
      const [method = "GET", url] = opened.get(this) ?? [];
      isGet(method) ? send.apply(this, args) : holdBack(url, { method });
    },
  });
}`;

/** A place in a script, counted from 0. */
export interface Frame {
  url: string;
  lineNumber: number;
  columnNumber?: number;
}

/** Something that went wrong in a page. */
export interface PageFault {
  /** `logged` is an `Error` that code gave to `console.error`, and `notice` is plain text there. A `script` did not load. */
  kind: "uncaught" | "logged" | "notice" | "script";
  text: string;
  /** Where it was thrown, the innermost first. For a script, where it was imported. */
  frames: Frame[];
  /** The script that did not load, or that logged the error. */
  url?: string | undefined;
}

/** What came of loading a page. */
export interface PageLoad {
  faults: PageFault[];
  /** The URLs that it loaded. */
  loaded: string[];
  /** The URLs that it could not load. */
  failed: string[];
  isFinished: boolean;
}

/** The frames in the text of a stack. */
function framesIn(stack: string): Frame[] {
  return [
    ...stack.slice(0, 20_000).matchAll(/^ +at (?:[^(\n]*\()?(\w[\w-]*:\/.+):(\d+):(\d+)\)?$/gm),
  ]
    .map(([, url = "", line, column]) => ({
      url,
      lineNumber: Number(line) - 1,
      columnNumber: Number(column) - 1,
    }));
}

function faultIn(
  method: string,
  { exceptionDetails: thrown, type, args, stackTrace, entry }: Fields,
): PageFault | undefined {
  if (method === "Runtime.exceptionThrown") {
    const text = String(thrown.exception?.description ?? thrown.exception?.value ?? thrown.text);
    const frames = [...framesIn(text), ...thrown.stackTrace?.callFrames ?? [], thrown];
    return { kind: "uncaught", text, frames: frames.filter(({ url }) => url) };
  }
  if (method === "Runtime.consoleAPICalled" && type === "error") {
    const frames = stackTrace?.callFrames ?? [];
    const error = args.find(({ subtype }: Fields) => subtype === "error")?.description;
    if (error) return { kind: "logged", text: error, frames: framesIn(error), url: frames[0]?.url };
    const [format, ...values] = args.map(({ value, description }: Fields) => value ?? description);
    const text = String(format).replace(/%[sdoO]/g, () => values.shift() ?? "");
    return { kind: "notice", text: [text, ...values].join(" "), frames };
  }
  // This is how a module that is no JavaScript is reported, such as a page that is sent in its place.
  if (method === "Log.entryAdded" && entry.level === "error" && /module script/.test(entry.text)) {
    return { kind: "script", text: `${entry.url}: ${entry.text}`, frames: [], url: entry.url };
  }
  return undefined;
}

/**
 * A router may catch the error of a module that cannot be compiled or linked, and that error has no
 * stack. This gives the command that raises it again, uncaught, so that the browser reports its place.
 */
function reraising(
  method: string,
  { isModule, url, type, args }: Fields,
): [command: string, params: object] | undefined {
  if (method === "Debugger.scriptFailedToParse" && isModule && /^https?:/.test(url)) {
    return ["Runtime.evaluate", { expression: `import(${JSON.stringify(url)})` }];
  }
  const { objectId } = method === "Runtime.consoleAPICalled" && type === "error" &&
      args.find(({ description = "" }: Fields) =>
        /^SyntaxError: The requested module/.test(description)
      ) || {};
  const functionDeclaration = "function () { Promise.reject(this); }";
  return objectId && ["Runtime.callFunctionOn", { objectId, functionDeclaration }];
}

/** From now on the browser sends only GET requests, from any page, frame or worker. The others are added to `heldBack`. */
export async function allowOnlyGet(browser: Browser, heldBack: Set<string>): Promise<void> {
  browser.listeners.add((method, { requestId, request, resourceType }) => {
    if (method !== "Fetch.requestPaused") return;
    if (request.method !== "GET") heldBack.add(`${request.method} ${request.url.split("?")[0]}`);
    // No page needs the icon that a browser asks for by itself, and many servers log an error for it.
    const isIcon = resourceType === "Other" && request.url.endsWith("/favicon.ico");
    const answer = request.method === "GET" && !isIcon
      ? browser.send("Fetch.continueRequest", { requestId })
      : browser.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    answer.catch(() => {});
  });
  await browser.send("Fetch.enable");
  await browser.send("Browser.setDownloadBehavior", { behavior: "deny" });
}

/** Loads a page until it is quiet. It waits longer while `expectsMore` than the URLs that have been loaded. */
export async function loadPage(
  browser: Browser,
  url: string,
  expectsMore: (loaded: string[]) => boolean,
  deadline: AbortSignal,
): Promise<PageLoad> {
  const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await browser.send("Target.attachToTarget", { targetId, flatten: true });
  const send = (method: string, params?: object): Promise<Fields> =>
    browser.send(method, params, sessionId);
  const open = new Map<string, Fields>();
  /** A framework may log an error that we have raised again, and we must not raise it a third time. */
  const reraised = new Set<string | undefined>();
  const faults: PageFault[] = [];
  const loaded: string[] = [];
  const failed: string[] = [];
  const isOwnCode = ({ type, request }: Fields): boolean =>
    (type === "Script" || type === "Document") && request.url.startsWith(`${new URL(url).origin}/`);
  let hasLoaded = false;
  let activeAt = performance.now();
  let ownActiveAt = performance.now();

  function fail({ type, request, initiator }: Fields, cause: string): void {
    failed.push(request.url);
    if (type !== "Script") return;
    const frames = [initiator, ...initiator.stack?.callFrames ?? []].filter(({ url }) => url);
    faults.push({
      kind: "script",
      text: `${request.url} did not load: ${cause}`,
      frames,
      url: request.url,
    });
  }
  function onRequest(method: string, params: Fields): void {
    const started = open.get(params.requestId);
    // A worker's script has no loader, and only the worker hears how its request ends.
    if (method === "Network.requestWillBeSent" && params.loaderId) {
      open.set(params.requestId, params);
    } else if (!started) return;
    else if (method === "Network.responseReceived") {
      const { status } = params.response;
      if (status >= 400) fail(started, `status ${status}`);
      else loaded.push(started.request.url);
      // A stream of events has no end to wait for.
      if (status >= 400 || !isOwnCode(started)) open.delete(params.requestId);
    } else if (method === "Network.loadingFinished" || method === "Network.loadingFailed") {
      if (params.errorText && !params.canceled) fail(started, params.errorText);
      open.delete(params.requestId);
    }
    activeAt = performance.now();
    if (isOwnCode(started ?? params)) ownActiveAt = activeAt;
  }
  browser.listeners.add((method, params, session) => {
    if (session !== sessionId) return;
    if (method.startsWith("Network.")) return onRequest(method, params);
    if (method === "Page.loadEventFired") {
      hasLoaded = true;
      activeAt = performance.now();
    }
    if (method === "Page.javascriptDialogOpening") {
      send("Page.handleJavaScriptDialog", { accept: false }).catch(() => {});
    }
    // Vite reloads a page once it has prepared new dependencies, and the failures before the reload are past.
    if (method === "Page.frameNavigated" && params.frame.id === targetId) {
      if (params.frame.url === url) faults.length = 0;
      for (const [id, { loaderId }] of open) {
        if (loaderId !== params.frame.loaderId) open.delete(id);
      }
      hasLoaded = false;
    }
    const fault = faults.length < 100 && faultIn(method, params);
    // A page's chatter must leave room for its errors.
    if (fault && (fault.kind !== "notice" || faults.length < MOST_NOTICES)) faults.push(fault);
    const command = !reraised.has(params.url) && reraising(method, params);
    if (command) {
      reraised.add(params.url);
      send(...command).catch(() => {});
    }
  });
  await Promise.all([
    ...["Page", "Runtime", "Network", "Log", "Debugger"].map((domain) => send(`${domain}.enable`)),
    send("Debugger.setSkipAllPauses", { skip: true }),
    send("Page.addScriptToEvaluateOnNewDocument", { source: HOLD_BACK }),
  ]);
  await send("Page.navigate", { url });
  function isQuiet(): boolean {
    const now = performance.now();
    if ([...open.values()].some(isOwnCode)) return false;
    const isOutdated = faults.some(({ text }) => text.endsWith("status 504"));
    const isDone = hasLoaded && !isOutdated && open.size === 0 && now - activeAt >= QUIET_MS;
    return (isDone && !expectsMore(loaded)) || now - ownActiveAt >= OTHERS_MS;
  }
  // A large app asks for nothing while it runs its scripts, so it must still be quiet once it is idle.
  // A page that is stuck in a loop does not answer, and the deadline then closes the browser.
  let isFinished = false;
  while (!isFinished && await waitUntil(isQuiet, deadline) && !deadline.aborted) {
    const expression =
      `new Promise((done) => requestIdleCallback(done, { timeout: 1000 })).then(() => 0)`;
    // The answer is lost if the page reloads meanwhile. If the page has crashed, the deadline ends the loop.
    isFinished = await send("Runtime.evaluate", { expression, awaitPromise: true })
      .then(isQuiet, () => sleep(QUIET_MS).then(() => false));
  }
  for (const started of open.values()) if (!isOwnCode(started)) fail(started, "no answer in time");
  return { faults, loaded, failed, isFinished };
}
