// Reads the command line. Which command takes which flag is the table below.

import { displayValue } from "../util/text.ts";

const SHORT_FLAGS: Record<string, string> = {
  o: "output",
  p: "caller",
  h: "help",
  V: "version",
};
const FLAGS_WITH_VALUE = [
  "output",
  "name",
  "port",
  "ttl",
  "timeout",
  "tail",
  "host",
  "runtime",
  "set-version",
];
const DETECTION_FLAGS = ["caller", "ignore-override"];

const COMMAND_FLAGS = {
  detect: DETECTION_FLAGS,
  explain: DETECTION_FLAGS,
  list: [],
  shell: ["function"],
  env: [...DETECTION_FLAGS, "names"],
  hooks: ["host", "user", "runtime", "dry-run", "check", "set-version"],
  run: ["background", "foreground", "name", "port", "ttl", "timeout", "force", "with-agent"],
  status: ["name", "all", "project"],
  check: ["name", "timeout", "no-browser", "no-restart"],
  logs: ["name", "follow", "tail", "new"],
  restart: ["name"],
  stop: ["name", "all", "project"],
} satisfies Record<string, string[]>;

/** The name of a command. */
export type Command = keyof typeof COMMAND_FLAGS;

/** `detect` is what runs when no command is named. */
export const NAMED_COMMANDS: readonly string[] = Object.keys(COMMAND_FLAGS).filter((name) =>
  name !== "detect"
);

/** A parsed command line. */
export interface Args {
  command: Command;
  /** By long name. A flag that takes no value holds the empty string. */
  flags: Map<string, string>;
  /** For `run`, the command to run. For `check` and `hooks`, the words that are no flags. */
  rest: string[];
  /** The first mistake. It is not thrown, since the flags decide how to report it. */
  problem: string | undefined;
}

interface GivenFlag {
  name: string;
  spelling: string;
  value: string | undefined;
}

/** `--name=value`, or a run of short flags such as `-pojson`. */
function splitFlags(word: string): GivenFlag[] {
  if (word.startsWith("--")) {
    const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    return [{ name, spelling: `--${name}`, value }];
  }
  const flags: GivenFlag[] = [];
  for (let index = 1; index < word.length; index++) {
    const name = SHORT_FLAGS[word.charAt(index)];
    if (!name) return [{ name: "", spelling: word, value: undefined }];
    const tail = name === "output" ? word.slice(index + 1) : "";
    flags.push({ name, spelling: word, value: tail ? tail.replace(/^=/, "") : undefined });
    if (tail) break;
  }
  return flags;
}

function flagProblem({ name, spelling, value }: GivenFlag, command: Command): string | undefined {
  const valid = ["output", ...COMMAND_FLAGS[command], "help", "version"];
  if (name === "json" && command !== "shell") return 'unknown flag "--json". Use -o json';
  if (!valid.includes(name)) {
    const choices = valid.map((long) => {
      const short = Object.keys(SHORT_FLAGS).find((letter) => SHORT_FLAGS[letter] === long);
      return short ? `-${short}/--${long}` : `--${long}`;
    });
    return `unknown flag "${displayValue(spelling)}". Valid flags: ${choices.join(", ")}`;
  }
  if (name === "output") {
    const formats = command === "detect"
      ? ["id", "name", "text", "json"]
      : command === "shell"
      ? ["text"]
      : ["text", "json"];
    if (formats.includes(value ?? "id")) return undefined;
    const mistake = value === undefined
      ? `${command} needs a format after -o`
      : `unknown format "${displayValue(value)}"`;
    return `${mistake}. Valid formats: ${formats.join(", ")}`;
  }
  if (FLAGS_WITH_VALUE.includes(name)) return value ? undefined : `--${name} needs a value`;
  return value === undefined ? undefined : `--${name} takes no value`;
}

function wordProblem(word: string | undefined, command: Command): string | undefined {
  if (word === undefined) return undefined;
  const advice = command === "detect"
    ? `Valid commands: ${NAMED_COMMANDS.join(", ")}`
    : `${command} takes only flags: --${["output", ...COMMAND_FLAGS[command]].join(", --")}`;
  return `unexpected word "${displayValue(word)}". ${advice}`;
}

/** Parses the words after the program's name. */
export function parseArgs(argv: readonly string[]): Args {
  // `help check` is another way to say `check --help`.
  const queue = argv[0] === "help" ? ["--help", ...argv.slice(1)] : [...argv];
  const given: GivenFlag[] = [];
  const words: string[] = [];
  // PowerShell drops the `--`, so the command to run also starts at the first word that is no flag.
  const isAtRest = (): boolean =>
    queue[0] === "--" || (words[0] === "run" && !/^-./.test(queue[0] ?? ""));
  while (queue.length > 0 && !isAtRest()) {
    const word = queue.shift() ?? "";
    if (!/^-./.test(word)) words.push(word);
    for (const flag of /^-./.test(word) ? splitFlags(word) : []) {
      const next = queue[0] ?? "--";
      // `-o` may stand alone, so a command's name after it is not taken for its value.
      const isValue = !/^-\D/.test(next) &&
        !(flag.name === "output" && NAMED_COMMANDS.includes(next));
      if (FLAGS_WITH_VALUE.includes(flag.name) && isValue) flag.value ??= queue.shift();
      given.push(flag);
    }
  }
  const rest = queue.slice(queue[0] === "--" ? 1 : 0);
  const command = (NAMED_COMMANDS.includes(words[0] ?? "") ? words.shift() : "detect") as Command;
  const takesWords = command === "check" || command === "hooks";
  if (takesWords) rest.unshift(...words.splice(0));
  const flags = new Map<string, string>();
  for (const { name, value = "" } of given) {
    // Only --host may be repeated.
    flags.set(name, name === "host" && flags.has(name) ? `${flags.get(name)},${value}` : value);
  }
  return {
    command,
    flags,
    rest,
    problem: given.map((flag) => flagProblem(flag, command)).find(Boolean) ??
      wordProblem(
        words[0] ?? (command === "run" || takesWords ? undefined : rest[0]),
        command,
      ),
  };
}
