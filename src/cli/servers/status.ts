import { getServer, type ListOptions, listServers } from "../../background/mod.ts";
import { write } from "../../system/stdio.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { listOptions } from "./options.ts";
import { noServerText, serverJson, serverText } from "./report.ts";

function statusOfMany(which: ListOptions, isJson: boolean): number {
  const servers = listServers(which);
  const text = servers.map((server) => serverText(server)).join("\n") || "No server is running\n";
  write("stdout", isJson ? jsonLine(servers.map(serverJson)) : text);
  return servers.some(({ running }) => running) ? 0 : 1;
}

/** `is-ai-agent status`. */
export function statusCommand(args: Args, isJson: boolean): number {
  const many = listOptions(args);
  if (many) return statusOfMany(many, isJson);
  const name = args.flags.get("name") ?? DEFAULT_NAME;
  const server = getServer({ name });
  if (!server) {
    const text = noServerText(name);
    write("stdout", isJson ? jsonLine({ running: false, state: "none", name }) : text);
    return 1;
  }
  write("stdout", isJson ? jsonLine(serverJson(server)) : serverText(server));
  // "Cannot tell" is not "not running".
  return server.running ? 0 : server.state === "unknown" ? 2 : 1;
}
