import {
  getServer,
  type ListOptions,
  type Server,
  stopServer,
  stopServers,
} from "../../background/mod.ts";
import { write } from "../../system/runtime/stdio.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { listOptions } from "./options.ts";
import { leftRunningText, noServerText, serverJson } from "./report.ts";

function stoppedJson(server: Server): Record<string, unknown> {
  return { stopped: true, ...serverJson(server), left_running: server.leftRunning };
}

function leftText(server: Server | null): string {
  return server?.leftRunning.length ? `Left running: ${leftRunningText(server)}\n` : "";
}

function stoppedText(server: Server): string {
  const { name, pid, project } = server;
  const line = escapeControls(`Stopped "${name}" ${pid ? `(pid ${pid}) ` : ""}in ${project}`);
  return `${line}\n${leftText(server)}`;
}

async function stopMany(which: ListOptions, isJson: boolean): Promise<void> {
  const { stopped, errors } = await stopServers(which);
  const text = stopped.map(stoppedText).join("") || "No server was stopped\n";
  write("stdout", isJson ? jsonLine(stopped.map(stoppedJson)) : text);
  if (errors.length > 0) throw new AggregateError(errors);
}

/** `is-ai-agent stop`. */
export async function stopCommand(args: Args, isJson: boolean): Promise<number> {
  const many = listOptions(args);
  if (many) {
    await stopMany(many, isJson);
    return 0;
  }
  const which = { name: args.flags.get("name") };
  const stopped = await stopServer(which);
  if (stopped) {
    write("stdout", isJson ? jsonLine(stoppedJson(stopped)) : stoppedText(stopped));
    return 0;
  }
  // One that has crashed or expired may have left processes too.
  const ended = getServer(which);
  const name = which.name ?? DEFAULT_NAME;
  const left = !!ended?.leftRunning.length && { left_running: ended.leftRunning };
  const json = { stopped: false, running: false, name, ...left };
  write("stdout", isJson ? jsonLine(json) : noServerText(name) + leftText(ended));
  return 0;
}
