import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { onTerminal, PATHS } from "./processes.ts";

/** A launcher with an agent's name, which runs the rest of its arguments and prints its pid first. */
export function fakeAgent(dir, name) {
  const code = `console.log(process.pid);
    const [file, ...args] = JSON.parse(process.argv[2]);
    process.exitCode = require("child_process").spawnSync(file, args, { stdio: "inherit" }).status;`;
  return (
    argv,
  ) => [PATHS.node, writeFile(dir, `bin/${name}`, code), JSON.stringify(argv), "secret"];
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
  return onTerminal(under("tmux", ["bash", "--rcfile", rc, "-i"]));
}
