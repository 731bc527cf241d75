// What each platform says of its sockets, in one form.

import { attempt } from "../../util/errors.ts";

/** An IPv6 socket can take IPv4 connections too, and has its own way to write their addresses. */
const SAME_ADDRESS: Record<string, string> = {
  "[::]": "*",
  "[::ffff:0:0]": "0.0.0.0",
  "[::ffff:7f00:1]": "127.0.0.1",
};

/** A socket that listens, and a process that holds it. */
export interface Listener {
  pid: number;
  /** Its address as in a URL, such as `[::1]`. `*` is every address of either kind. */
  host: string;
  port: number;
}

/** How one platform reads its listeners. Each function throws where the system does not say. */
export interface SocketReader {
  /** Those of these processes, and perhaps more. */
  listeners(pids: readonly number[]): Listener[];
  /** The ports that anyone listens on. */
  ports(): number[];
}

/** An address in the form of `Listener.host`. */
export function hostOf(address: string): string {
  const bare = address.replace(/^\[|\]$/g, "");
  const host = attempt(() => new URL(`http://${bare.includes(":") ? `[${bare}]` : bare}`).hostname);
  return SAME_ADDRESS[host ?? ""] ?? host ?? "*";
}
