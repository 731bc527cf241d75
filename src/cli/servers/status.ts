import { getServer, type ListOptions, listServers } from "../../background/mod.ts";
import { write } from "../../system/runtime/stdio.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { listOptions } from "./options.ts";
import { noServerText, serverJson, serverText } from "./report.ts";

function statusOfMany(which: ListOptions, isJson: boolean): number {
  let hasUnreadable = false;
  const servers = listServers({
    ...which,
    onUnreadable(error): void {
      hasUnreadable = true;
      which.onUnreadable?.(error);
    },
  });
  const text = servers.map((server) => serverText(server)).join("\n") ||
    `No server is ${hasUnreadable ? "known to be " : ""}running\n`;
  write("stdout", isJson ? jsonLine(servers.map(serverJson)) : text);
  if (servers.some(({ running }) => running)) return 0;
  return hasUnreadable || servers.length > 0 ? 2 : 1;
}

/** `is-ai-agent status`. */
export function statusCommand(args: Args, isJson: boolean): number {
  const many = listOptions(args);
  if (many) return statusOfMany(many, isJson);
  const given = args.flags.get("name");
  const server = getServer({ name: given });
  if (!server) {
    const name = given ?? DEFAULT_NAME;
    const nearby = listServers({ project: "." });
    const others = nearby.length > 0 && { others: nearby.map(serverJson) };
    const json = { running: false, state: "none", name, ...others };
    const text = [noServerText(name), ...nearby.map((each) => serverText(each))].join("\n");
    write("stdout", isJson ? jsonLine(json) : text);
    return 1;
  }
  write("stdout", isJson ? jsonLine(serverJson(server)) : serverText(server));
  // "Cannot tell" is not "not running".
  return server.running ? 0 : server.state === "unknown" ? 2 : 1;
}
