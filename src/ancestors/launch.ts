// Finds what a command line runs. The usual path uses no regular expression, since compiling them
// takes as long as the whole walk of the tree.

import type { TreeProcess } from "../system/processes/walk.ts";

/** What a process runs, as far as its command line says. */
export interface Launch {
  /**
   * The name of the program, or of an interpreter's script. It is undefined for a `.js` file, since
   * anyone can call one `claude.js`.
   */
  name: string | undefined;
  /** The path of the program or the script, with forward slashes. */
  path: string;
  /** The npm packages that the script is in, innermost first. */
  packages: string[];
  /** Set if it is a script, or a Python module, that an interpreter runs. */
  script?: "javascript" | "python" | "module";
  /** The words after the program or the script. */
  args: readonly string[];
}

interface Interpreter {
  names: string[];
  /** Words that come before the script. */
  subcommands: string[];
  /** After this subcommand, a word with no slash names a script in package.json and not a file. */
  taskSubcommand?: string;
  flagsWithValue: string[];
  /** With one of these there is no script. */
  inlineFlags: string[];
  /** What follows is the name of a module. */
  moduleFlag?: string;
}

// deno-fmt-ignore
const NODE_FLAGS_WITH_VALUE = [
  "-r", "--require", "--import", "--loader", "--experimental-loader", "-C", "--conditions",
  "--env-file", "--env-file-if-exists", "--title", "--disable-warning", "--disable-proto",
  "--watch-path", "--watch-kill-signal", "--unhandled-rejections", "--dns-result-order",
  "--input-type", "--experimental-default-type", "--experimental-config-file", "--inspect-port",
  "--inspect-publish-uid", "--max-http-header-size", "--max-old-space-size-percentage",
  "--allow-fs-read", "--allow-fs-write", "--redirect-warnings", "--diagnostic-dir",
  "--cpu-prof-dir", "--cpu-prof-name", "--cpu-prof-interval", "--heap-prof-dir", "--heap-prof-name",
  "--heap-prof-interval", "--heapsnapshot-signal", "--heapsnapshot-near-heap-limit", "--report-dir",
  "--report-directory", "--report-filename", "--report-signal", "--icu-data-dir",
  "--localstorage-file", "--openssl-config", "--tls-cipher-list", "--tls-keylog", "--secure-heap",
  "--secure-heap-min", "--snapshot-blob", "--trace-event-categories", "--trace-event-file-pattern",
  "--use-largepages", "--v8-pool-size", "--network-family-autoselection-attempt-timeout",
];
const INLINE_FLAGS = ["-e", "--eval", "-p", "--print"];

// deno-fmt-ignore
const INTERPRETERS: readonly Interpreter[] = [
  { names: ["node", "nodejs"], subcommands: [], flagsWithValue: NODE_FLAGS_WITH_VALUE,
    inlineFlags: [...INLINE_FLAGS, "-pe", "--run", "--test"] },
  { names: ["bun"], subcommands: ["run", "x"], taskSubcommand: "run", inlineFlags: INLINE_FLAGS,
    flagsWithValue: [...NODE_FLAGS_WITH_VALUE, "--preload", "--cwd", "-F", "--filter", "-d",
      "--define", "--port", "--tsconfig-override"] },
  { names: ["deno"], subcommands: ["run", "x"], inlineFlags: INLINE_FLAGS,
    flagsWithValue: ["-c", "--config", "--import-map", "--cert", "--location", "-L", "--log-level",
      "--preload", "--import", "--require", "--conditions", "--seed", "--ext"] },
  { names: ["python", "Python"], subcommands: [], flagsWithValue: ["-W", "-X"], inlineFlags: ["-c"],
    moduleFlag: "-m" },
];

const SCRIPT_ENDINGS = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
const MOST_WORDS_IN_PATH = 16;
const TARGETS = ["-x86_64-", "-aarch64-"];

/** Launchers keep the real program beside them as `.name`, and Nix as `.name-wrapped`. */
function unwrapped(file: string): string {
  return file[0] === "." ? file.replace(/^\.+|(-(un)?wrapped_*)+$/g, "") : file;
}

/** Some programs keep their version in their name, as `muse-bin-1.3.0` and `emacs-28.2` do. */
function withoutVersion(name: string): string {
  const words = name.split("-");
  const versionAt = words.findIndex((word) => word.includes(".") && parseInt(word) >= 0);
  return versionAt > 0 ? words.slice(0, versionAt).join("-") : name;
}

function nameOf(path: string): string | undefined {
  const file = unwrapped(path.slice(path.lastIndexOf("/") + 1));
  const dot = file.lastIndexOf(".");
  const ending = dot < 0 ? "" : file.slice(dot + 1).toLowerCase();
  if (SCRIPT_ENDINGS.includes(ending)) return undefined;
  // Windows ignores case. Elsewhere `Claude` is the desktop app and not the agent.
  const name = ending === "exe" || ending === "cmd" ? file.slice(0, dot).toLowerCase() : file;
  // A release's download is named after its target: codex-x86_64-unknown-linux-musl.
  return withoutVersion(TARGETS.reduce((rest, target) => rest.split(target, 1)[0] ?? rest, name));
}

function packagesOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.replace("npm:", "node_modules/").split("/")) {
    // Shims start their script as .bin/../package/cli.js.
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.flatMap((segment, index) => {
    const first = segments[index + 1];
    const second = segments[index + 2];
    if (segment !== "node_modules" || !first || first[0] === ".") return [];
    const name = first[0] === "@" ? `${first}/${second}` : first;
    return name.lastIndexOf("@") > 0 ? name.slice(0, name.lastIndexOf("@")) : name;
  }).reverse();
}

/** The script or the module, and then its own arguments. Empty if there is none. */
function scriptOf(interpreter: Interpreter, args: readonly string[]): string[] {
  let isTask = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (interpreter.inlineFlags.includes(arg.split("=")[0] ?? "")) return [];
    if (arg === interpreter.moduleFlag) {
      return [args[index + 1]?.split(".")[0] ?? "", ...args.slice(index + 2)];
    }
    if (interpreter.flagsWithValue.includes(arg)) index++;
    else if (interpreter.subcommands.includes(arg)) isTask = arg === interpreter.taskSubcommand;
    else if (!arg.startsWith("-")) {
      const path = arg.replaceAll("\\", "/");
      return isTask && !path.includes("/") ? [] : [path, ...args.slice(index + 1)];
    }
  }
  return [];
}

const LOOKS_LIKE_ARGUMENT = /^([-/~.]|\w+:)/;
/** Such as `a.exe`, `bin/a` or `code/code`. */
const LOOKS_LIKE_PROGRAM = /\.exe$|\/(bin|MacOS)\/[^/]+$|\/([^/]+)\/\2$/i;

/**
 * A process can rewrite its first word to its whole command line, as npm and Electron do. A path can
 * hold spaces too, so the disk decides where the program ends. Without the disk, it is a guess.
 */
function pathInTitle(
  title: string,
  isAlone: boolean,
  followLink: TreeProcess["followLink"],
): string {
  const words = title.split(" ", MOST_WORDS_IN_PATH);
  if (!words[0]?.includes("/")) return words[0] ?? "";
  const argumentAt = words.findIndex((word, index) => index > 0 && LOOKS_LIKE_ARGUMENT.test(word));
  const starts = words.slice(0, argumentAt < 0 ? undefined : argumentAt)
    .map((_, index) => words.slice(0, index + 1).join(" "));
  const onDisk = starts.filter((path) => followLink?.(path)).at(-1);
  // Folders with a space nearly always go on with a capital, as in `Program Files`.
  const guess = starts.find((path, index) =>
    isAlone && (LOOKS_LIKE_PROGRAM.test(path) || !/^[A-Z(]/.test(words[index + 1] ?? ""))
  );
  return onDisk ?? guess ?? starts.at(-1) ?? "";
}

/** The first word's path, and the name of its program. */
export function programOf(
  { argv, followLink }: Pick<TreeProcess, "argv" | "followLink">,
): { path: string; name: string | undefined } {
  const first = (argv[0] ?? "").replaceAll("\\", "/");
  const path = first.includes(" ") ? pathInTitle(first, !argv[1], followLink) : first;
  return { path, name: nameOf(path) };
}

function interpreterNamed(name = ""): Interpreter | undefined {
  const family = name.includes("ython") ? name.replace(/[\d.]{1,8}t?$/, "") : name;
  return INTERPRETERS.find(({ names }) => names.includes(family));
}

/** Whether this is the name of a program that runs scripts, such as `node`. */
export function isInterpreter(name: string | undefined): boolean {
  return !!interpreterNamed(name);
}

/** What a process runs: its program or, for an interpreter, its script. */
export function launchOf({ argv, followLink }: TreeProcess): Launch | undefined {
  const program = programOf({ argv, followLink });
  const interpreter = interpreterNamed(program.name);
  if (!interpreter) return { ...program, packages: [], args: argv.slice(1) };
  const [path, ...args] = scriptOf(interpreter, argv.slice(1));
  if (!path) return undefined;
  const scriptName = nameOf(path);
  // npm installs a command as a link with no file ending, so we follow the link to find its
  // package.
  const target = (scriptName && followLink?.(path)) || path;
  const { moduleFlag } = interpreter;
  const isModule = argv.at(-args.length - 2) === moduleFlag;
  const script = !moduleFlag ? "javascript" : isModule ? "module" : "python";
  return { name: scriptName, path, packages: packagesOf(target), script, args };
}
