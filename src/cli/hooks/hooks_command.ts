// `is-ai-agent hooks`: install, uninstall, doctor, try and plugin.

import { SETUPS } from "../../hooks/internal.ts";
import type { HostId } from "../../hooks/mod.ts";
import type { Action } from "../../install/actions.ts";
import { checkInstalled } from "../../install/doctor.ts";
import { projectScope, userScope } from "../../install/guard.ts";
import { HOST_IDS } from "../../install/host_files.ts";
import { install, uninstall } from "../../install/install.ts";
import { loadPeers, peer } from "../../install/peers.ts";
import { checkPlugin, writePlugin } from "../../install/plugin.ts";
import { tryLineOnGuards } from "../../install/try_line.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { isBelow } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { hooksCommandLine, type RuntimeName, RUNTIMES } from "../../system/runtime/runtimes.ts";
import { workingFolder } from "../../system/runtime/self.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { requireChoice } from "../../util/checks.ts";
import { displayValue, shellWord } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { reportActions, reportCheck, reportCheckups, reportTryouts } from "./report.ts";

/** Each command's flags, and how many other words it takes at most. */
const COMMANDS: Record<string, [flags: string[], words: number]> = {
  install: [["host", "user", "runtime", "dry-run", "check"], 1],
  uninstall: [["host", "user", "dry-run"], 1],
  doctor: [[], 1],
  try: [[], 1],
  plugin: [["set-version", "dry-run"], 2],
};

async function installCommand(
  word: string | undefined,
  hosts: HostId[] | undefined,
  flags: Args["flags"],
): Promise<number> {
  const scope = flags.has("user") ? userScope() : projectScope(workingFolder());
  if (!scope) {
    throw new Error("the home folder is no project. Use --user to guard all of your projects");
  }
  const runtime = flags.get("runtime") as RuntimeName | undefined;
  if (runtime) requireChoice("runtime", runtime, Object.keys(RUNTIMES));
  const mode = flags.has("check") ? "check" : flags.has("dry-run") ? "dry-run" : "write";
  const file = word && builtin("path").resolve(word);
  const actions = await install(file, { scope, hosts, runtime, mode });
  if (mode === "check") {
    const given = [...flags].filter(([name]) => ["host", "user", "runtime"].includes(name))
      .flatMap(([name, value]) => [`--${name}`, value]);
    const words = ["install", word ?? "", ...given].filter(Boolean).map(shellWord);
    return reportCheck(actions, flags, hooksCommandLine(words.join(" ")));
  }
  const commit = scope.isUsers ? "Restart" : "Commit these files, restart";
  const nextStep = `${commit} the agents, and check with: ${hooksCommandLine("doctor")}`;
  return reportActions(actions, flags, nextStep);
}

function uninstallGuard(file: string, hosts: HostId[], flags: Args["flags"]): Action[] {
  const project = flags.has("user") ? undefined : projectScope(workingFolder());
  const folder = builtin("path").dirname(file);
  const scopes = [
    ...project && isBelow(linkTarget(folder) ?? folder, project.top) ? [project] : [],
    userScope(),
  ];
  return scopes.flatMap((scope) => uninstall(file, scope, hosts, flags.has("dry-run")));
}

/** Gives the exit status. */
export async function hooksCommand({ rest: [verb = "", ...words], flags }: Args): Promise<number> {
  if (verb === "run") {
    warn(`is-ai-agent: hooks run is gone. Ask the user to run ${hooksCommandLine("install")}`);
    // A host is calling, and would take the usual status 2 for an order never to end the turn.
    return 1;
  }
  requireChoice("hooks command", verb, Object.keys(COMMANDS));
  const [valid = [], most = 0] = COMMANDS[verb] ?? [];
  const unwanted = [...flags.keys()].find((name) => name !== "output" && !valid.includes(name));
  if (unwanted) throw new Error(`hooks ${verb} does not take --${unwanted}`);
  if (verb === "try" && (words.length !== 1 || !words[0]?.trim())) {
    throw new Error("hooks try needs one shell line in quotes, such as 'git push --force'");
  }
  if (words.length > most) throw new Error(`unexpected word "${displayValue(words[most] ?? "")}"`);
  const hosts = flags.get("host")?.split(",") as HostId[] | undefined;
  for (const host of hosts ?? []) requireChoice("host", host, Object.keys(SETUPS));
  const [file, folder] = words.map((path) => builtin("path").resolve(path));
  if (verb === "doctor" && file) return reportCheckups(await checkPlugin(file), flags);

  await loadPeers();
  // Later, the error for a parser that is missing would pass for one about a file that is not valid.
  if (verb !== "plugin") peer("jsonc-parser");
  if (verb === "install") return await installCommand(words[0], hosts, flags);
  if (verb === "doctor") return reportCheckups(await checkInstalled(workingFolder()), flags);
  if (verb === "try") {
    return reportTryouts(await tryLineOnGuards(words[0] ?? "", workingFolder()), flags);
  }
  if (!file) throw new Error(`hooks ${verb} needs the guard's file, such as guard.mjs`);
  if (verb === "uninstall") {
    return reportActions(uninstallGuard(file, hosts ?? HOST_IDS, flags), flags);
  }
  if (!folder) throw new Error("hooks plugin needs a folder to write, after the guard's file");
  return reportActions(
    await writePlugin(file, folder, flags.get("set-version"), flags.has("dry-run")),
    flags,
  );
}
