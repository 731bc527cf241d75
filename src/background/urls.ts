// Pure: from sockets and printed text to a server's URLs.

import type { Listener } from "../system/sockets.ts";
import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";
import type { ServerRecord } from "./record.ts";

const LOCAL_HOST = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/** Node's and Deno's, for when its line went elsewhere. */
const DEBUGGER_PORT = 9229;

/** A URL on this machine. */
export interface LocalUrl {
  url: string;
  port: number;
}

/** A URL that one of a run's sockets answers. */
export interface Endpoint extends LocalUrl {
  /** The processes that hold the socket. */
  pids: number[];
  isPrinted: boolean;
}

/** The local URLs in `text`, in order: those for a browser, and the `ws:` ones that debuggers print. */
export function localUrls(text: string): LocalUrl[] {
  if (!text.includes("://")) return [];
  const found = stripAnsi(text).match(/\b(?:https?|ws):\/\/[!#-&(-;=?-_a-~]{1,500}/g);
  return [...new Set(found)].flatMap((match) => {
    // Punctuation at the end belongs to the sentence.
    const url = match.replace(/[.,;:!)]+$|(?<!\[::1?)\]$/, "");
    const parsed = attempt(() => new URL(url));
    if (!parsed || !LOCAL_HOST.test(parsed.hostname)) return [];
    return { url, port: Number(parsed.port || (parsed.protocol === "https:" ? 443 : 80)) };
  });
}

/** Whether a browser can open it. */
export function isWebUrl({ url }: LocalUrl): boolean {
  return url.startsWith("http");
}

/** The URL of a port, as it was printed if it was. */
export function urlOfPort(
  port: number,
  printed: readonly LocalUrl[],
  host = "localhost",
): LocalUrl {
  return printed.find((each) => each.port === port && isWebUrl(each)) ??
    { url: `http://${host}:${port}/`, port };
}

/** One endpoint for each port that is meant for use: the wanted one, the printed ones, then the rest. */
export function chooseEndpoints(
  listeners: readonly Listener[],
  printed: readonly LocalUrl[],
  wantedPort: number | null,
): Endpoint[] {
  const named = [
    ...wantedPort ? [wantedPort] : [],
    ...printed.filter(isWebUrl).map(({ port }) => port),
  ];
  const isMeant = ({ pid, port }: Listener): boolean =>
    named.includes(port) ||
    // A process that names one of its ports keeps the others for itself, and so does a debugger.
    !(listeners.some((other) => other.pid === pid && named.includes(other.port)) ||
      port === DEBUGGER_PORT || printed.some((each) => each.port === port));
  const meant = listeners.filter(isMeant);
  const ports = new Set([...named, ...meant.map(({ port }) => port).sort((a, b) => a - b)]);
  return [...ports].flatMap((port) => {
    const holders = meant.filter((listener) => listener.port === port);
    const local = urlOfPort(port, printed, holders[0]?.host);
    return holders.length > 0
      ? { ...local, pids: holders.map(({ pid }) => pid), isPrinted: printed.includes(local) }
      : [];
  });
}

/** What a record says of these endpoints. Nothing, unless they are what was asked for. */
export function confirmedBy(
  endpoints: readonly Endpoint[] | undefined,
  wantedPort: number | null,
): Partial<ServerRecord> | undefined {
  const first = endpoints?.[0];
  if (!first || first.port !== (wantedPort ?? first.port)) return undefined;
  const urlsOf = (some: readonly Endpoint[]): string[] => some.map(({ url }) => url);
  const printed = urlsOf(endpoints.filter(({ isPrinted }) => isPrinted));
  return { port: first.port, url: first.url, urls: urlsOf(endpoints), printed, confirmed: true };
}
