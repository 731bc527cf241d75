import type { Command } from "./args.ts";

const OUTPUT = "  -o, --output FORMAT  text or json";
const SERVER_OUTPUT = `${OUTPUT}; under an agent the default is json`;
const NAME = "  --name N             which server of this folder (default: default)";
const MANY = `  --project            every server of this project
  --all                every server`;
const DETECTION = `  -p, --caller         check the variables against the parent processes and the
                       terminal; use it when a wrong yes would hurt a person
  --ignore-override    IS_AI_AGENT=0 does not hide the agent`;

/** The text of `--help`, for each command. */
export const HELP: Readonly<Record<Command, string>> = {
  detect: `is-ai-agent: learn whether an AI coding agent started this command, and which one

Usage: is-ai-agent [-o [FORMAT]] [FLAGS]
       is-ai-agent COMMAND [FLAGS]

With no command, the exit status is the answer. Nothing is printed without -o.

Flags:
  -o, --output FORMAT  id (the same as a bare -o), name, text or json
${DETECTION}
  -h, --help           show this text, or a command's own
  -V, --version        show the version

Commands for detection:
  explain  say why the answer is what it is
  list     show the known agents
  env      print the variables that carry the agent into a container
  shell    print detection as a script that needs only sh

Commands for guards:
  hooks    install, check or uninstall a guard of an agent's tool calls

Commands for dev servers:
  run      run a server; under an agent, detach it
  check    say whether the latest edit worked
  status   show a server
  logs     print its output
  restart  start it again
  stop     stop it

Examples:
  if is-ai-agent --caller; then echo "an agent"; fi
  is-ai-agent -o json
  is-ai-agent run -- vite

Exit status: 0 for an agent, 1 for none, and 2 for an error.

IS_AI_AGENT=0 switches detection off, and IS_AI_AGENT=1 switches it on.
`,
  explain: `Usage: is-ai-agent explain [FLAGS]

Says why detection gives its answer. Values that could be secrets are cut, so the
output can go in a bug report. The exit status is that of detection.

${OUTPUT}
${DETECTION}
`,
  list: `Usage: is-ai-agent list [-o json]

Shows the known agents, the variables that mark each, and how we know.

${OUTPUT}
`,
  env: `Usage: is-ai-agent env [FLAGS]

Prints the variables that carry the agent into a container or over SSH, as in:
  docker run --env-file <(is-ai-agent env) my-image

  --names              print the name of every variable that this package reads
${OUTPUT}
${DETECTION}
`,
  shell: `Usage: is-ai-agent shell [--function]

Prints detection as a script that needs only sh.

  --function           print a function to include in a script of your own
`,
  hooks: `Usage: is-ai-agent hooks install [GUARD] [--host ID]… [--user] [--runtime R]
                                 [--dry-run | --check]
       is-ai-agent hooks try "LINE"
       is-ai-agent hooks uninstall GUARD [--host ID]… [--dry-run]
       is-ai-agent hooks doctor [PLUGIN_FOLDER]
       is-ai-agent hooks plugin GUARD FOLDER [--set-version V] [--dry-run]

GUARD is a module that exports options and handlers. install bundles it into
.agent-guards, and registers that file with the agents that this project or machine
shows signs of. With no GUARD it installs each guard again, or else writes guard.mjs.
try says what the guards would do with a shell line, and does not run it. doctor runs
what is registered, and exits with 0 if all is well, 1 if not, and 2 when it cannot
tell. plugin writes a folder that other people can install.

  --host ID            only this agent, such as claude-code; it can be repeated
  --user               use your own settings, and not the project's
  --runtime R          node, bun or deno (default: the guard's own, or else this one)
  --check              change nothing, and exit with 1 if install would change a file
  --set-version V      the plugin's version (default: 1.0.0, or the next if it changed)
  --dry-run            say what would change, and change nothing
${OUTPUT}
`,
  run: `Usage: is-ai-agent run [FLAGS] -- COMMAND…

Runs a server. For a person it stays in the foreground, and passes on its exit
status. For an agent it is detached, and this returns when it is ready.

  --background         detach it, whoever calls
  --foreground         do not detach it
${NAME}
  --port P             it is ready when it listens on this port
  --ttl 4h             stop it after this long; 0 is never (default: 4h for an agent)
  --timeout 30s        how long it may take to become ready
  --force              replace a server that runs under the same name
  --with-agent         stop it when the agent exits
${SERVER_OUTPUT}
`,
  check: `Usage: is-ai-agent check [PATH…] [FLAGS]

Makes sure that a detached server runs the latest edit, and restarts it if nothing
else shows that. Then it requests each path (by default the server's own URLs),
loads the pages in a browser, and lists what is wrong.
The exit status is 0 for ok, 1 for not ok, and 2 when it cannot tell.

${NAME}
  --timeout 60s        how long the check may take
  --no-restart         exit with 2 where a restart would be needed
  --no-browser         do not run the pages' scripts; CHROME_PATH names the browser
${SERVER_OUTPUT}
`,
  status: `Usage: is-ai-agent status [FLAGS]

Shows a server. The exit status is 0 if it runs, 1 if not, and 2 when it cannot tell.

${NAME}
${MANY}
${SERVER_OUTPUT}
`,
  logs: `Usage: is-ai-agent logs [FLAGS]

Prints the output of a detached server. To find its errors, use check.

${NAME}
  --tail N             only the last N lines
  --new                only what has come since the last --new
  --follow             go on until the server ends
${SERVER_OUTPUT}
`,
  restart: `Usage: is-ai-agent restart [FLAGS]

Starts a detached server again, with the same command, flags and variables. One that
has ended gets this shell's variables, since its own are never stored.

${NAME}
${SERVER_OUTPUT}
`,
  stop: `Usage: is-ai-agent stop [FLAGS]

Stops a server. A program that it opened, such as an editor, is left running.

${NAME}
${MANY}
${SERVER_OUTPUT}
`,
};
