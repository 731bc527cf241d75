// TCP sockets that listen.

import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { lsof } from "./lsof.ts";
import { platform } from "./platform.ts";
import { readProc } from "./proc.ts";
import { isWindows } from "./runtime.ts";
import { toolOutput, windowsTool } from "./tools.ts";

const CONNECT_TIMEOUT_MS = 500;
const LISTEN_STATE = "0A";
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

function hostOf(address: string): string {
  const bare = address.replace(/^\[|\]$/g, "");
  const host = attempt(() => new URL(`http://${bare.includes(":") ? `[${bare}]` : bare}`).hostname);
  return SAME_ADDRESS[host ?? ""] ?? host ?? "*";
}

/** Reads /proc/net/tcp or tcp6, where an address is little-endian words in hex. */
export function parseProcNet(text: string): { inode: string; host: string; port: number }[] {
  return text.split("\n").filter((line) => line.includes(` ${LISTEN_STATE} `)).flatMap((line) => {
    const fields = line.trim().split(/ +/);
    const [hex = "", port = ""] = fields[1]?.split(":") ?? [];
    const bytes = (hex.match(/.{8}/g) ?? []).flatMap((word) => word.match(/../g)?.reverse() ?? []);
    const address = bytes.length === 4
      ? bytes.map((byte) => parseInt(byte, 16)).join(".")
      : bytes.join("").replace(/.{4}(?=.)/g, "$&:");
    return fields[3] === LISTEN_STATE
      ? { inode: fields[9] ?? "", host: hostOf(address), port: parseInt(port, 16) }
      : [];
  });
}

function listeningOnLinux(): ReturnType<typeof parseProcNet> {
  return parseProcNet(readProc("net/tcp") + (attempt(() => readProc("net/tcp6")) ?? ""));
}

function linuxListeners(pids: readonly number[]): Listener[] {
  const fs = builtin("fs");
  const held = pids.flatMap((pid) =>
    (attempt(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [])
      .map((fd) => ({ pid, link: attempt(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)) }))
      .filter(({ link }) => link?.startsWith("socket:"))
  );
  // The kernel takes milliseconds to list all sockets, so we ask only if these processes hold any.
  return (held.length > 0 ? listeningOnLinux() : []).flatMap(({ inode, host, port }) =>
    held.filter(({ link }) => link === `socket:[${inode}]`).map(({ pid }) => ({ pid, host, port }))
  );
}

/** Reads the output of `netstat -ano`. States are translated, but only a listener has no remote port. */
export function parseNetstat(output: string): Listener[] {
  return [...output.matchAll(/^ *TCP +(\S+):(\d+) +\S+:0 .* (\d+)\s*$/gm)]
    .map(([, host = "", port, pid]) => ({
      pid: Number(pid),
      host: hostOf(host),
      port: Number(port),
    }));
}

/** Every listener, or on macOS those of these processes. */
function listedListeners(pids?: readonly number[]): Listener[] {
  if (isWindows()) return parseNetstat(toolOutput(windowsTool("netstat.exe"), ["-ano"]));
  return lsof(["-iTCP", "-sTCP:LISTEN"], pids).flatMap(({ pid, names }) =>
    names.map((name) => {
      const colon = name.lastIndexOf(":");
      return { pid, host: hostOf(name.slice(0, colon)), port: parseInt(name.slice(colon + 1)) };
    })
  );
}

/** What these processes listen on. Undefined where the system does not say. */
export function listenersOf(pids: readonly number[]): Listener[] | undefined {
  if (pids.length === 0) return [];
  return attempt(() =>
    platform() === "linux"
      ? linuxListeners(pids)
      : listedListeners(pids).filter(({ pid }) => pids.includes(pid))
  );
}

/** The ports that anyone listens on, as far as the system says. */
export function busyPorts(): number[] {
  const listeners = attempt(() => platform() === "linux" ? listeningOnLinux() : listedListeners());
  return listeners?.map(({ port }) => port) ?? [];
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
