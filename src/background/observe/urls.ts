// Works out a server's URLs from its sockets and from what it printed. Nothing here reads the
// system.

import type { Listener } from "../../system/network/listener.ts";
import { attempt } from "../../util/errors.ts";
import { stripAnsi } from "../../util/text.ts";
import type { ServerRecord } from "../store/record.ts";

const LOCAL_HOST = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
/**
 * The debugger's port in Node and Deno. It is never the server, even if the line that announces it
 * went elsewhere.
 */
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
  /** Whether the server has printed its URL, or at least its port. */
  announcement: "url" | "port" | undefined;
  /** Every process that holds it is suspended, so requests hang. */
  isSuspended?: boolean | undefined;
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

/**
 * The URL of a port, as it was printed if it was. A tool may print a page of its own first, so a later
 * URL wins if it is above that one. A URL with a query stays, since that may be the key to it.
 */
export function urlOfPort(port: number, printed: readonly LocalUrl[]): LocalUrl {
  const own = printed.filter((each) => each.port === port && isWebUrl(each));
  const isAbove = (one: LocalUrl, other: LocalUrl): boolean =>
    !other.url.includes("?") && other.url.length > one.url.length + 1 &&
    other.url.startsWith(one.url.replace(/\/?$/, "/"));
  return own.reduce(
    (best, each) => isAbove(each, best) ? each : best,
    own[0] ?? { url: `http://localhost:${port}/`, port },
  );
}

/**
 * The URL, with a host on which one of these sockets answers. A server can print one host and
 * listen on another.
 */
function reachable(url: string, hosts: readonly string[]): string {
  const { hostname } = new URL(url);
  const wildcards = hostname.startsWith("[") ? ["*"] : ["*", "0.0.0.0"];
  const answering = hostname.endsWith("localhost")
    ? ["*", "0.0.0.0", "127.0.0.1", "[::1]"]
    : [...wildcards, hostname, hostname.replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]")];
  if (hosts.some((host) => answering.includes(host))) return url;
  return url.replace(hostname, hosts[0]?.replace("0.0.0.0", "127.0.0.1") ?? hostname);
}

/** One endpoint for each port that is meant for use: the wanted one, the announced ones, then the rest. */
export function chooseEndpoints(
  listeners: readonly Listener[],
  output: string,
  wantedPort: number | null,
): Endpoint[] {
  const printed = localUrls(output);
  const printedPorts = printed.filter(isWebUrl).map(({ port }) => port);
  const named = wantedPort ? [wantedPort, ...printedPorts] : printedPorts;
  const isMeant = ({ pid, port }: Listener): boolean =>
    named.includes(port) ||
    // If a process has announced one of its ports, its other ports are for its own use. So is a
    // debugger's.
    !(listeners.some((other) => other.pid === pid && named.includes(other.port)) ||
      port === DEBUGGER_PORT || printed.some((each) => each.port === port));
  const meant = listeners.filter(isMeant);
  const rest = meant.map(({ port }) => port).sort((a, b) => a - b);
  const words = stripAnsi(output).split(/\D+/);
  const mentioned = rest.filter((port) => words.includes(String(port)));
  return [...new Set([...named, ...mentioned, ...rest])].flatMap((port) => {
    const holders = meant.filter((listener) => listener.port === port);
    if (holders.length === 0) return [];
    return {
      url: reachable(urlOfPort(port, printed).url, holders.map(({ host }) => host)),
      port,
      pids: holders.map(({ pid }) => pid),
      announcement: printedPorts.includes(port)
        ? "url"
        : mentioned.includes(port)
        ? "port"
        : undefined,
    } as const;
  });
}

/** The URLs of those endpoints that the server has printed. */
export function printedUrls(endpoints: readonly Endpoint[]): string[] {
  return endpoints.filter(({ announcement }) => announcement === "url").map(({ url }) => url);
}

/**
 * The keys of a record that these endpoints confirm. Undefined if the wanted port is not among
 * them.
 */
export function confirmedBy(
  endpoints: readonly Endpoint[] | undefined,
  wantedPort: number | null,
): Partial<ServerRecord> | undefined {
  const first = endpoints?.[0];
  if (!first || first.isSuspended || first.port !== (wantedPort ?? first.port)) return undefined;
  const urls = endpoints.map(({ url }) => url);
  const printed = printedUrls(endpoints);
  return { port: first.port, url: first.url, urls, printed, confirmed: true };
}
