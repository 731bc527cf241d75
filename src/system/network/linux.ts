import { attempt } from "../../util/errors.ts";
import { openName, readProc } from "../processes/linux.ts";
import { builtin } from "../runtime/builtins.ts";
import { hostOf, type Listener, type SocketReader } from "./listener.ts";

const LISTEN_STATE = "0A";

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

function listening(): ReturnType<typeof parseProcNet> {
  return parseProcNet(readProc("net/tcp") + (attempt(() => readProc("net/tcp6")) ?? ""));
}

function listeners(pids: readonly number[]): Listener[] {
  const fs = builtin("fs");
  const held = pids.flatMap((pid) =>
    (attempt(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [])
      .map((fd) => ({ pid, link: openName(pid, fd) }))
      .filter(({ link }) => link?.startsWith("socket:"))
  );
  // The kernel takes milliseconds to list all sockets, so we ask only if these processes hold any.
  return (held.length > 0 ? listening() : []).flatMap(({ inode, host, port }) =>
    held.filter(({ link }) => link === `socket:[${inode}]`).map(({ pid }) => ({ pid, host, port }))
  );
}

export const linux: SocketReader = { listeners, ports: () => listening().map(({ port }) => port) };
