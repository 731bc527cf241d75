// From command lines to agents.

import type { AgentId } from "../agent_id.ts";
import { CATALOGUE } from "../agents.ts";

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
  name: RegExp;
  /** Words that come before the script. */
  subcommands: string[];
  flagsWithValue: string[];
  /** With one of these there is no script. */
  inlineFlags: string[];
}

const INTERPRETERS: readonly Interpreter[] = [
  {
    name: /^(node|nodejs)$/,
    subcommands: [],
    flagsWithValue: JS_FLAGS_WITH_VALUE,
    inlineFlags: ["-e", "--eval", "-p", "--print", "-pe", "--run", "--test"],
  },
  {
    name: /^(bun|deno)$/,
    subcommands: ["run", "x"],
    // Deno's -r is --reload, and its --env-file takes a value only after "=".
    flagsWithValue: JS_FLAGS_WITH_VALUE.filter((flag) => flag !== "-r" && flag !== "--env-file"),
    inlineFlags: ["-e", "--eval", "-p", "--print"],
  },
  { name: /^[Pp]ython[\d.]*$/, subcommands: [], flagsWithValue: ["-W", "-X"], inlineFlags: ["-c"] },
];

function baseName(path: string): string {
  const file = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  // Windows ignores case. Elsewhere `Claude` is the desktop app and not the agent.
  return (/\.(exe|cmd)$/i.test(file) ? file.toLowerCase() : file)
    .replace(/^\./, "")
    .replace(/\.(exe|cmd|[cm]?js)$/, "");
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
  const isTitle = /^[^\s\\/]+\s/.test(first);
  const program = baseName(isTitle ? first.split(/\s/, 1)[0] ?? "" : first);
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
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
