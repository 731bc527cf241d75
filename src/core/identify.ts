// From command lines to agents.

import { CATALOGUE } from "./catalogue.ts";
import type { AgentId } from "./generated.ts";

/** An agent above this process. */
export interface Ancestor {
  /** Its id in the catalogue. */
  id: AgentId;
  /** The name to show. */
  name: string;
  /** Its nearest process, or null when the ancestors were given. */
  pid: number | null;
  /** The program name that matched, such as `cn`. */
  program: string;
}

// deno-fmt-ignore
const JS_FLAGS_WITH_VALUE = [
  "-r", "--require", "--import", "--loader", "--experimental-loader", "--preload", "-C",
  "--conditions", "--env-file", "--title", "--disable-warning", "--watch-path", "-c", "--config",
  "--cwd", "-F", "--filter", "--import-map", "--cert", "--location", "-L", "--log-level",
];

interface Interpreter {
  names: string[];
  /** Words that come before the script. */
  subcommands: string[];
  flagsWithValue: string[];
  /** With one of these there is no script. */
  inlineFlags: string[];
}

const INTERPRETERS: readonly Interpreter[] = [
  {
    names: ["node", "nodejs"],
    subcommands: [],
    flagsWithValue: JS_FLAGS_WITH_VALUE,
    inlineFlags: ["-e", "--eval", "-p", "--print", "-pe", "--run", "--test"],
  },
  {
    names: ["bun", "deno"],
    subcommands: ["run", "x"],
    // Deno's -r is --reload, and its --env-file takes a value only after "=".
    flagsWithValue: JS_FLAGS_WITH_VALUE.filter((flag) => flag !== "-r" && flag !== "--env-file"),
    inlineFlags: ["-e", "--eval", "-p", "--print"],
  },
  {
    names: ["python", "Python"],
    subcommands: [],
    flagsWithValue: ["-W", "-X"],
    inlineFlags: ["-c"],
  },
];

const ENDINGS = ["exe", "cmd", "js", "mjs", "cjs"];

// No regular expressions on the usual path: compiling them takes as long as the whole walk.
function baseName(path: string): string {
  const start = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1;
  const file = path.slice(path[start] === "." ? start + 1 : start);
  const dot = file.lastIndexOf(".");
  const ending = file.slice(dot + 1).toLowerCase();
  if (dot < 0 || !ENDINGS.includes(ending)) return file;
  // Windows ignores case. Elsewhere `Claude` is the desktop app and not the agent.
  return ending.endsWith("js") ? file.slice(0, dot) : file.slice(0, dot).toLowerCase();
}

function scriptOf(interpreter: Interpreter, args: readonly string[]): string | undefined {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (interpreter.inlineFlags.includes(arg.split("=")[0] ?? "")) return undefined;
    if (interpreter.flagsWithValue.includes(arg)) index++;
    else if (!arg.startsWith("-") && !interpreter.subcommands.includes(arg)) return arg;
  }
  return undefined;
}

/** The program's name or, for an interpreter, its script's. */
function programOf(argv: readonly string[]): string | undefined {
  const [first = "", ...args] = argv;
  // A process can rewrite its first word to a whole line, as `npm install @openai/codex` does.
  const [word = ""] = first.split(" ", 1);
  const program = baseName(word.includes("/") || word.includes("\\") ? first : word);
  const family = program.includes("ython") ? program.replace(/[\d.]{1,8}$/, "") : program;
  const interpreter = INTERPRETERS.find(({ names }) => names.includes(family));
  if (!interpreter) return program;
  const script = scriptOf(interpreter, args);
  return script && baseName(script);
}

/** The agents among these processes, with neighbours of one agent merged. */
export function identifyAncestors(
  processes: readonly { pid: number | null; argv: readonly string[] }[],
): Ancestor[] {
  const ancestors: Ancestor[] = [];
  for (const { pid, argv } of processes) {
    const isArgv = Array.isArray(argv) && argv.every((arg) => typeof arg === "string");
    const program = isArgv && programOf(argv);
    const entry = program && CATALOGUE.find(({ programs }) => programs?.includes(program));
    if (entry && entry.id !== ancestors.at(-1)?.id) {
      ancestors.push({ id: entry.id, name: entry.name, pid, program });
    }
  }
  return ancestors;
}
