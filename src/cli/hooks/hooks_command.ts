// `is-ai-agent hooks`: install, uninstall, doctor and plugin.

import { SETUPS } from "../../hooks/internal.ts";
import type { HostId } from "../../hooks/mod.ts";
import { checkInstalled } from "../../install/doctor.ts";
import { projectScope, userScope } from "../../install/guard.ts";
import { HOST_IDS, hostsInUse } from "../../install/host_files.ts";
import { type Action, install, uninstall } from "../../install/install.ts";
import { loadPeers, peer } from "../../install/peers.ts";
import { checkPlugin, writePlugin } from "../../install/plugin.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { isBelow } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { workingFolder } from "../../system/runtime/self.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { requireChoice } from "../../util/checks.ts";
import { displayValue } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { reportActions, reportCheckups } from "./report.ts";

/** Each command's flags, and how many paths it takes at most. */
const COMMANDS: Record<string, [flags: string[], paths: number]> = {
  install: [["host", "user", "dry-run"], 1],
  uninstall: [["host", "user", "dry-run"], 1],
  doctor: [[], 1],
  plugin: [["set-version", "dry-run"], 2],
};

function installGuard(
  file: string,
  given: HostId[] | undefined,
  flags: Args["flags"],
): Promise<Action[]> {
  const scope = flags.has("user") ? userScope() : projectScope(workingFolder());
  if (!scope) {
    throw new Error("the home folder is no project. Use --user to guard all of your projects");
  }
  const hosts = given ?? hostsInUse(scope);
  if (hosts.length === 0) {
    throw new Error(
      `nothing here shows which agents you use. Give --host with any of ${HOST_IDS.join(", ")}`,
    );
  }
  // It is needed only after the first files are written, which is too late to find it missing.
  peer("smol-toml");
  return install(file, scope, hosts, flags.has("dry-run"));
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
export async function hooksCommand({ rest: [verb = "", ...paths], flags }: Args): Promise<number> {
  if (verb === "run") {
    warn(
      "is-ai-agent: hooks run is gone. Ask the user to run npx is-ai-agent hooks install on this guard again",
    );
    // A host is calling, and would take the usual status 2 for an order never to end the turn.
    return 1;
  }
  requireChoice("hooks command", verb, Object.keys(COMMANDS));
  const [valid = [], most = 0] = COMMANDS[verb] ?? [];
  const unwanted = [...flags.keys()].find((name) => name !== "output" && !valid.includes(name));
  if (unwanted) throw new Error(`hooks ${verb} does not take --${unwanted}`);
  if (paths.length > most) throw new Error(`unexpected word "${displayValue(paths[most] ?? "")}"`);
  const hosts = flags.get("host")?.split(",") as HostId[] | undefined;
  for (const host of hosts ?? []) requireChoice("host", host, Object.keys(SETUPS));
  const [file, folder] = paths.map((path) => builtin("path").resolve(path));
  if (verb === "doctor" && file) return reportCheckups(await checkPlugin(file), flags);

  await loadPeers();
  if (verb !== "plugin") peer("jsonc-parser");
  if (verb === "doctor") return reportCheckups(await checkInstalled(workingFolder()), flags);
  if (!file) throw new Error(`hooks ${verb} needs the guard's file, such as guard.mjs`);
  if (verb === "uninstall") {
    return reportActions(uninstallGuard(file, hosts ?? HOST_IDS, flags), flags);
  }
  if (verb === "install") {
    const commit = flags.has("user") ? "Restart" : "Commit these files, restart";
    const nextStep = `${commit} the agents, and check with hooks doctor`;
    return reportActions(await installGuard(file, hosts, flags), flags, nextStep);
  }
  if (!folder) throw new Error("hooks plugin needs a folder to write, after the guard's file");
  return reportActions(
    await writePlugin(file, folder, flags.get("set-version"), flags.has("dry-run")),
    flags,
  );
}
