import { type ListOptions, type Server, stopServer, stopServers } from "../../background/mod.ts";
import { write } from "../../system/stdio.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { listOptions } from "./options.ts";
import { noServerText, serverJson } from "./report.ts";

function stoppedJson(server: Server): Record<string, unknown> {
  return { stopped: true, ...serverJson(server) };
}

function stoppedText({ name, pid, project }: Server): string {
  return `${escapeControls(`Stopped "${name}" ${pid ? `(pid ${pid}) ` : ""}in ${project}`)}\n`;
}

async function stopMany(which: ListOptions, isJson: boolean): Promise<void> {
  const { stopped, errors } = await stopServers(which);
  const text = stopped.map(stoppedText).join("") || "No server was stopped\n";
  write("stdout", isJson ? jsonLine(stopped.map(stoppedJson)) : text);
  if (errors[0]) throw errors[0];
}

/** `is-ai-agent stop`. */
export async function stopCommand(args: Args, isJson: boolean): Promise<number> {
  const many = listOptions(args);
  if (many) {
    await stopMany(many, isJson);
    return 0;
  }
  const name = args.flags.get("name") ?? DEFAULT_NAME;
  const server = await stopServer({ name });
  const json = server ? stoppedJson(server) : { stopped: false, running: false, name };
  const text = server ? stoppedText(server) : noServerText(name);
  write("stdout", isJson ? jsonLine(json) : text);
  return 0;
}
