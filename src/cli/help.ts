/** The text of `--help`. */
export const HELP =
  `is-ai-agent: learn whether an AI coding agent started this command, and which one

Usage:
  is-ai-agent [-o [FORMAT]] [FLAGS]   answer with the exit status; silent without -o
  is-ai-agent explain [FLAGS]         say why, in a form that is safe to paste
  is-ai-agent list                    the known agents, their markers and evidence
  is-ai-agent env [FLAGS] [--names]   variables that carry the agent into a container
  is-ai-agent shell [--function]      print this detection as a script that needs only sh
  is-ai-agent run [FLAGS] -- COMMAND  run a server; under an agent, detach it
  is-ai-agent status [--name N | --project | --all]
  is-ai-agent logs [--name N] [--tail N] [--follow]
  is-ai-agent stop [--name N | --project | --all]

Flags:
  -o, --output [FORMAT]  id (a bare -o), name, text or json; commands take text or json
  -p, --processes        if no variable shows an agent, look at the parent processes
      --caller           check variables against the parent processes and the terminal
      --ignore-override  for guards: IS_AI_AGENT=0 does not hide the agent
      --names            env: print the name of every variable that detection reads
  -h, --help             show this text
  -V, --version          show the version

Flags of run:
  --background, --foreground  choose, instead of detecting
  --name N                    tell apart the servers of one folder (default: default)
  --port P                    it is ready when it listens on this port
  --ttl 4h                    stop it after this long; 0 is never (4h if detached by detection)
  --timeout 30s               how long it may take to become ready
  --force                     replace a server that runs under the same name
  --with-agent                stop it when the agent exits

Examples:
  if is-ai-agent; then echo "an agent"; fi
  is-ai-agent -o json
  docker run --env-file <(is-ai-agent env) my-image
  is-ai-agent run -- vite

Exit status:
  0  an agent was detected; status: a server runs; other commands: success
  1  no agent was detected; status: no server runs
  2  an error
  run passes on the status of a command that ends.

IS_AI_AGENT=0 switches detection off, and IS_AI_AGENT=1 switches it on.
`;
