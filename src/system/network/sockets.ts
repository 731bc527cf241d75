// TCP sockets that listen.

import { attempt } from "../../util/errors.ts";
import { builtin } from "../runtime/builtins.ts";
import { platform } from "../runtime/platform.ts";
import { linux } from "./linux.ts";
import type { Listener, SocketReader } from "./listener.ts";
import { macos } from "./macos.ts";
import { windows } from "./windows.ts";

const CONNECT_TIMEOUT_MS = 500;

function socketReader(): SocketReader {
  return { linux, windows, darwin: macos, other: macos }[platform()];
}

/** What these processes listen on. Undefined where the system does not say. */
export function listenersOf(pids: readonly number[]): Listener[] | undefined {
  if (pids.length === 0) return [];
  return attempt(() => socketReader().listeners(pids).filter(({ pid }) => pids.includes(pid)));
}

/** The ports that anyone listens on, as far as the system says. */
export function busyPorts(): number[] {
  return attempt(socketReader().ports) ?? [];
}

function connects(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = builtin("net").connect({ host, port });
    const timer = setTimeout(settle, CONNECT_TIMEOUT_MS, false);
    function settle(isOpen: boolean): void {
      clearTimeout(timer);
      socket.destroy();
      resolve(isOpen);
    }
    // The system can give a client the very port that it is calling. It then connects to itself,
    // although nothing listens.
    socket.on("connect", () => settle(socket.localPort !== port)).on("error", () => settle(false));
  });
}

/** Whether the port accepts a connection on either loopback address. */
export async function isPortOpen(port: number): Promise<boolean> {
  return await connects("127.0.0.1", port) || await connects("::1", port);
}
