// What we know of common programs. Everything else in this folder, the walk over a line and the rules ask
// this table. A program that is missing is assumed to read its arguments, and perhaps to run them.

import { type Field, programIn } from "../shell/field.ts";

/** What a program does with its words. */
export interface Traits {
  /**
   * - `names`: it looks at a file's name or attributes at most.
   * - `printed`: it prints them.
   * - `read`: it shows, copies or changes the files.
   * - `searched`: the first says what to look for, and the rest are files. `filtered` is the same for a
   *   program whose first operand is a script of its own kind.
   * - `data`: they may name files, but are never a command.
   * - `code`: they are code in another language, or a script and its arguments.
   */
  operands?: "names" | "printed" | "read" | "searched" | "filtered" | "data" | "code";
  /** Which operands it writes. `in place` means the files that it reads, if it has the option `-i`. */
  writes?: "all" | "first" | "last" | "in place";
  /** It takes its other operands away, to the last one. */
  moves?: true;
  /** `trees` removes whole folders with no option, and `files` only with one such as `-r`. */
  removes?: "files" | "trees";
  /** It runs the command that follows its own options, here and as it is. */
  wraps?: true;
  /** A quoted argument of it is surely a line for a shell. */
  runsQuoted?: true;
  /** It runs a script in this language, after an option such as `-c` or from its input. */
  shell?: "bash" | "powershell" | "cmd";
  /** It runs a script for bash after `-c`, but is no shell itself. */
  takesScript?: true;
  /** Where it runs a command, if not on this machine. */
  runsIn?: "container" | "machine";
  /** The options whose file is left out, or is used without being shown. */
  passes?: RegExp;
  /** The program prints all or part of its input. */
  showsInput?: true;
  /** It sends its arguments or its input to a database. */
  isDatabaseClient?: true;
  /** It is a cmdlet of PowerShell or a command of cmd, whose options are whole words or start with a slash. */
  hasWindowsOptions?: true;
}

const CMDLET = { hasWindowsOptions: true } as const;

// deno-fmt-ignore
const ROWS: [names: string, traits: Traits][] = [
  ["ls tree test [ stat du file mkdir cd pushd basename dirname realpath readlink which type man hash " +
    "true : export unset local declare readonly venv virtualenv ssh-add", { operands: "names" }],
  ["touch chmod chown", { operands: "names" }],
  ["echo printf", { operands: "printed" }],
  ["cat tac bat head tail less more nl strings xxd od base64 sort uniq column cut",
    { operands: "read", showsInput: true }],
  ["tee", { operands: "read", writes: "all", showsInput: true }],
  ["tar source .", { operands: "read" }],
  ["zip diff", { operands: "read", passes: /^-x$/ }],
  ["cp rsync", { operands: "read", writes: "last" }],
  ["scp", { operands: "read", writes: "last", passes: /^-[io]$/ }],
  ["mv", { operands: "read", writes: "last", moves: true }],
  ["grep egrep fgrep zgrep rg ag ack findstr", { operands: "searched", showsInput: true }],
  ["sed gsed awk gawk mawk jq yq", { operands: "filtered", writes: "in place", showsInput: true }],
  ["gh glab curl find eval trap read claude codex gemini pgrep pkill killall kill", { operands: "data" }],
  ["tr", { operands: "data", showsInput: true }],
  ["ln", { operands: "data", writes: "last" }],
  ["truncate sponge", { operands: "data", writes: "all" }],
  ["rm unlink shred", { operands: "data", removes: "files" }],
  ["rimraf del-cli premove", { operands: "data", removes: "trees" }],
  ["psql pgcli mysql mariadb mycli sqlite3 litecli duckdb sqlcmd sqlplus usql cqlsh clickhouse " +
    "clickhouse-client cockroach snowsql bq mongo mongosh redis-cli valkey-cli invoke-sqlcmd",
    { operands: "data", isDatabaseClient: true }],
  ["prisma supabase turso wrangler manage.py artisan rails", { isDatabaseClient: true }],
  ["python", { operands: "code", passes: /^(venv|virtualenv)$/ }],
  ["node deno bun php", { operands: "code" }],
  ["perl ruby", { operands: "code", writes: "in place" }],
  ["uv", { passes: /^(venv|virtualenv)$/ }],
  ["dotenv dotenvx env-cmd", { passes: /^-[ef]$/ }],
  ["sudo doas exec command builtin time timeout nice nohup setsid stdbuf xargs cross-env", { wraps: true }],
  ["env", { wraps: true, runsQuoted: true }],
  ["watch concurrently parallel hyperfine tmux git", { runsQuoted: true }],
  ["sh bash rbash zsh dash ash ksh mksh yash csh tcsh fish", { shell: "bash" }],
  ["su runuser script flock", { takesScript: true }],
  ["pwsh powershell invoke-expression", { shell: "powershell" }],
  ["cmd", { shell: "cmd" }],
  ["ssh", { runsIn: "machine", runsQuoted: true, passes: /^-[io]$/ }],
  ["sftp ssh-copy-id", { passes: /^-[io]$/ }],
  ["vagrant fly flyctl heroku gcloud wsl", { runsIn: "machine" }],
  ["docker docker-compose podman podman-compose nerdctl kubectl oc lxc devcontainer", { runsIn: "container" }],

  ["get-childitem get-item test-path resolve-path join-path split-path set-location push-location icacls " +
    "attrib where-object get-process stop-process taskkill", { ...CMDLET, operands: "names" }],
  ["write-output write-host", { ...CMDLET, operands: "printed" }],
  ["get-content select-object sort-object format-table format-list out-string",
    { ...CMDLET, operands: "read", showsInput: true }],
  ["select-string", { ...CMDLET, operands: "searched", showsInput: true }],
  ["set-content add-content clear-content out-file new-item", { ...CMDLET, operands: "read", writes: "first" }],
  ["copy-item xcopy", { ...CMDLET, operands: "read", writes: "last" }],
  ["move-item rename-item", { ...CMDLET, operands: "read", writes: "last", moves: true }],
  ["remove-item", { ...CMDLET, operands: "data", removes: "files" }],
];

/** Each cmdlet's aliases in PowerShell, and the names of the same command in cmd. */
const WINDOWS_ALIASES = {
  "remove-item": "rm ri del erase rd rmdir",
  "get-content": "cat gc type",
  "get-childitem": "ls dir gci",
  "get-item": "gi",
  "set-location": "cd chdir sl",
  "push-location": "pushd",
  "pop-location": "popd",
  "get-location": "pwd gl",
  "write-output": "echo write",
  "select-string": "sls",
  "new-item": "ni",
  "add-content": "ac",
  "copy-item": "cp copy cpi",
  "move-item": "mv move mi",
  "rename-item": "ren rni",
  "get-process": "ps gps",
  "stop-process": "kill spps",
  "where-object": "where ?",
  "foreach-object": "%",
  "invoke-expression": "iex",
};

/** Each of a row's names, with the row's value. */
export function byName<Value>(rows: readonly (readonly [string, Value])[]): Map<string, Value> {
  return new Map(rows.flatMap(([names, value]) => names.split(" ").map((name) => [name, value])));
}

const TRAITS = byName(ROWS);
const CMDLETS = byName(Object.entries(WINDOWS_ALIASES).map(([cmdlet, names]) => [names, cmdlet]));

/** Each rule asks for the name of nearly every word, which took half of the time on a long line. */
const NAMES = new WeakMap<Field, string>();

/** The name under which the table has the program in this word. macOS and Windows ignore the letter case. */
export function nameOf(field: Field | undefined): string {
  if (!field) return "";
  if (!NAMES.has(field)) {
    const name = programIn(field).toLowerCase();
    NAMES.set(
      field,
      (field.isForWindows && CMDLETS.get(name)) || name.replace(/^python[\d.]+$/, "python"),
    );
  }
  return NAMES.get(field) ?? "";
}

/** What we know of the program in this word. */
export function traitsOf(field: Field | undefined): Traits {
  return TRAITS.get(nameOf(field)) ?? {};
}

/** Whether this word is a program that only prints its arguments. */
export function onlyPrints(field: Field | undefined): boolean {
  return traitsOf(field).operands === "printed";
}

/** Whether this word is a program that looks for something in files, such as `grep` or `sed`. */
export function searches(field: Field | undefined): boolean {
  const { operands } = traitsOf(field);
  return operands === "searched" || operands === "filtered";
}
