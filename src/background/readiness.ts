// Signs that a server is ready: a port that answers, or a local URL in its output.

import { builtin } from "../system/builtins.ts";
import { attempt } from "../util/errors.ts";
import { stripAnsi } from "../util/text.ts";

const CONNECT_TIMEOUT_MS = 500;
const LONGEST_LINE = 2048;
const LOCAL_HOST = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

function connects(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = builtin("net").connect({ host, port });
    const timer = setTimeout(settle, CONNECT_TIMEOUT_MS, false);
    function settle(isOpen: boolean): void {
      clearTimeout(timer);
      socket.destroy();
      resolve(isOpen);
    }
    // A client can be given the very port that it calls, and reach itself.
    socket.on("connect", () => settle(socket.localPort !== port)).on("error", () => settle(false));
  });
}

/** Whether the port accepts a connection on either loopback address. */
export async function isPortOpen(port: number): Promise<boolean> {
  return await connects("127.0.0.1", port) || await connects("::1", port);
}

/** A URL on this machine. */
export interface LocalUrl {
  url: string;
  port: number;
}

/** The first local URL in `text`; with `wantedPort`, the first on that port. */
export function findLocalUrl(text: string, wantedPort: number | null): LocalUrl | undefined {
  if (!text.includes("://")) return undefined;
  for (const [found] of stripAnsi(text).matchAll(/\bhttps?:\/\/[!#-&(-;=?-_a-~]{1,500}/g)) {
    // Punctuation at the end belongs to the sentence.
    const url = found.replace(/[.,;:!)]+$|(?<!\[::1?)\]$/, "");
    const parsed = attempt(() => new URL(url));
    if (!parsed || !LOCAL_HOST.test(parsed.hostname)) continue;
    const port = Number(parsed.port || (parsed.protocol === "https:" ? 443 : 80));
    if (port === (wantedPort ?? port)) return { url, port };
  }
  return undefined;
}

/** Looks for a URL in one stream, where a chunk can end in the middle of it. */
export interface UrlScanner {
  /** Looks at the lines that this chunk completes. */
  feed(chunk: Uint8Array): LocalUrl | undefined;
  /** Looks at the unfinished line, for when the stream has gone quiet. */
  peek(): LocalUrl | undefined;
}

/** A scanner that keeps at most one short line in memory. */
export function urlScanner(wantedPort: number | null): UrlScanner {
  const decoder = new TextDecoder();
  let unfinished = "";
  return {
    feed(chunk: Uint8Array): LocalUrl | undefined {
      const text = unfinished + decoder.decode(chunk, { stream: true });
      const end = text.lastIndexOf("\n") + 1;
      unfinished = text.slice(Math.max(end, text.length - LONGEST_LINE));
      return findLocalUrl(text.slice(0, end), wantedPort);
    },
    peek: (): LocalUrl | undefined => findLocalUrl(unfinished, wantedPort),
  };
}
