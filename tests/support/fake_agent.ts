import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { AGENTS } from "../../mod.ts";
import { traitsOf } from "../../src/ancestors/traits.ts";
import { onTerminal, PATHS } from "./processes.ts";

/** A launcher with an agent's name, which runs the rest of its arguments and prints its pid first. */
export function fakeAgent(dir, name) {
  const code = `console.log(process.pid);
    const [file, ...args] = JSON.parse(process.argv[2]);
    process.exitCode = require("child_process").spawnSync(file, args, { stdio: "inherit" }).status;`;
  // A script of that name anywhere else would be a person's own.
  const [owner = "other"] =
    traitsOf(AGENTS.find((it) => it.programs.includes(name))?.id).packages ?? [];
  const script = writeFile(dir, `node_modules/${owner}/bin/${name}`, code);
  return (argv) => [PATHS.node, script, JSON.stringify(argv), "secret"];
}

/** The command that runs `argv` under a process with this name. */
export function under(name, argv) {
  return IS_WINDOWS
    ? argv
    : ["bash", "-c", `exec -a ${name} sh -c '"$@"; exit' - "$@"`, "-", ...argv];
}

/** The command that has a person type this line in a new tmux window, whatever runs the tests. Linux only. */
export function typedByPerson(dir, line) {
  const rc = writeFile(dir, "typed.sh", `${line}\nexit\n`);
  // A program that names the shell in its arguments would be a launcher, which tmux is not.
  const window = writeFile(dir, "window", `exec bash --rcfile ${rc} -i\n`);
  return onTerminal(under("tmux", ["sh", window]));
}
