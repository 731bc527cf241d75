import { wordsOf } from "../../calls/arguments.ts";
import { displayValue } from "../../util/text.ts";
import { lineOf, type ToolCall } from "../call.ts";
import type { Match } from "../match.ts";
import { hasWord, takesProse } from "../programs/options.ts";
import { byName, nameOf, traitsOf } from "../programs/table.ts";
import { mayRunNext, unwrapped } from "../programs/wrappers.ts";
import { type Field, programIn } from "../shell/field.ts";
import { textBudget } from "../shell/limits.ts";
import type { Run } from "../shell/line.ts";
import { expandBraces } from "../shell/patterns.ts";
import { commandsRun, reasonFor, shown } from "./rule.ts";

const DATABASE = "can delete a database's data";
const VOLUMES = "removes volumes, and the data in them";
const INFRASTRUCTURE = "destroys infrastructure";
const DISK = "erases a disk";

/**
 * By program: what it can do, and the commands that do it. A command is subcommands in their order, and
 * then the options that it must have. `!` marks an option that it must lack, and braces give a choice.
 */
// deno-fmt-ignore
const COMMANDS = byName<[harm: string, ...commands: string[]]>([
  ["dropdb", [DATABASE, ""]],
  ["mysqladmin", [DATABASE, "drop"]],
  ["pg_restore", [DATABASE, "{--clean,-c}"]],
  ["mongorestore", [DATABASE, "--drop"]],
  ["prisma", [DATABASE, "db push {--force-reset,--accept-data-loss}"]],
  ["drizzle-kit", [DATABASE, "push --force"]],
  ["manage.py django-admin", [DATABASE, "flush"]],
  ["alembic", [DATABASE, "downgrade base"]],
  ["rails rake", [DATABASE, "db:{schema:load,setup,seed:replant}"]],
  ["console", [DATABASE, "doctrine:fixtures:load !--append"]],
  ["flyway", [DATABASE, "clean"]],
  ["firebase", [DATABASE, "{firestore:delete,database:remove}"]],
  ["supabase", [VOLUMES, "stop --no-backup"]],
  ["docker podman nerdctl", [VOLUMES, "volume {rm,remove,prune}", "system prune --volumes", "system reset",
    "{,compose }{down,rm} {-v,--volumes}"]],
  ["docker-compose podman-compose", [VOLUMES, "{down,rm} {-v,--volumes}"]],
  ["kubectl oc", [VOLUMES, "delete {pvc,pv,persistentvolumeclaim,persistentvolume,namespace,ns}"]],
  ["terraform tofu terragrunt", [INFRASTRUCTURE, "{,run-all }destroy", "apply -destroy"]],
  ["pulumi cdk cdktf vagrant", [INFRASTRUCTURE, "destroy"]],
  ["sst serverless sls", [INFRASTRUCTURE, "remove"]],
  ["fly flyctl", [INFRASTRUCTURE, "{,apps ,volumes ,volume }destroy"]],
  ["heroku", [INFRASTRUCTURE, "{apps,addons}:destroy"]],
  ["railway", [INFRASTRUCTURE, "{,volume }delete"]],
  ["aws", [INFRASTRUCTURE, "s3 rb", "s3 rm --recursive", "ec2 {terminate-instances,delete-volume}",
    "rds delete-db-{instance,cluster}", "dynamodb delete-table", "cloudformation delete-stack"]],
  ["gcloud", [INFRASTRUCTURE, "{projects,sql instances,compute instances,compute disks,container clusters} delete"]],
  ["az", [INFRASTRUCTURE, "{group,vm} delete"]],
  ["gh", [INFRASTRUCTURE, "repo delete"]],
  ["wsl", [DISK, "--unregister"]],
  ["diskutil", [DISK, "{eraseDisk,eraseVolume,zeroDisk,partitionDisk,apfs deleteVolume}"]],
  ["zfs zpool", [DISK, "destroy"]],
  ["format-volume clear-disk remove-partition diskpart lvremove", [DISK, ""]],
]);
/** The programs that erase the device which they are given. */
const ERASERS = /^(mkfs(\.\w+)?|mke2fs|wipefs|blkdiscard|shred|dd|format)$/;
const DEVICE = /^((of=)?\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/|md)\w*|[a-z]:$)/i;

/** A task's name wipes data in any framework if it has a word for data beside a word for wiping, as `db:reset` has. */
const DATA_WORDS = ["db", "database", "schema", "migrate", "migration", "ecto", "pg", "d1"];
const WIPING_WORDS = [
  "drop",
  "reset",
  "wipe",
  "nuke",
  "fresh",
  "refresh",
  "truncate",
  "purge",
  "destroy",
  "delete",
];

/** In SQL, and in the shells of MongoDB and Redis. */
const WIPING_STATEMENTS = [
  /\bdrop\s+(table|database|schema|keyspace|owned)\b/i,
  /(^|[;("'=])\s*truncate\s+[\w"`[]/im,
  /\bdelete\s+from\s+[\w."`[\]]+\s*(;|["']?\)|$(?![^]))/i,
  /\.(drop(Database)?\(\)|(deleteMany|remove)\(\s*(\{\s*\})?\s*\))/,
  /^flush(all|db)\b/im,
];

function wipingStatementIn(text: string): boolean {
  // A quoted value or a comment may mention a statement that wipes data, so both are removed first.
  const code = text.replace(/(?<!\()'[^']*'|^\s*-- .*/gm, "''").trim();
  return WIPING_STATEMENTS.some((statement) => statement.test(code));
}

function onlyShows(fields: readonly Field[]): boolean {
  return hasWord(fields, /^(--(help|dry-?run(=.*)?|pretend)|-whatif)$/i);
}

function listedCommand(tool: ToolCall, program: string, written: string): Match | undefined {
  const words = written.match(/\S+/g) ?? [];
  const subcommands = words.filter((word) => !/^[-!]/.test(word));
  return commandsRun(tool, program, ...subcommands).find(({ command: { args, flags }, fields }) => {
    const has = (option: string): boolean => flags.includes(option) || args.includes(option);
    return !onlyShows(fields) &&
      words.every((word) => word[0] === "-" ? has(word) : word[0] !== "!" || !has(word.slice(1)));
  });
}

/** Whether the words of a command name a task that wipes data. A path counts only if it is the script that runs. */
function namesWipingTask({ fields, isDoubtful }: Run): boolean {
  const own = unwrapped(fields);
  if (isDoubtful || onlyShows(own) || !mayRunNext(own.slice(0, 1))) return false;
  const words = own.slice(0, 30).flatMap((field, at) => {
    const before = own[at - 1];
    const { operands, shell } = traitsOf(before);
    const isScript = at === 0 || operands === "code" || !!shell;
    const isValue = takesProse(before?.text ?? "") ||
      /^(-k|-t|-run|--name)$/.test(before?.text ?? "");
    const isTask = isScript || (/^[a-z][\w:-]*(\.[a-z]{4,})?$/.test(field.text) && !isValue);
    return isTask && !/\s/.test(field.text) ? wordsOf(programIn(field)) : [""];
  });
  // `make:migration drop_users` and `test reset-db` only speak of it.
  const end = words.findIndex((word, at) =>
    /^(test|spec|generate|g|new|create|add)$/.test(word) || (word === "make" && at > 0)
  );
  return words.slice(0, end < 0 ? undefined : end).some((word, at) =>
    WIPING_WORDS.includes(word) &&
    [words[at - 1], words[at + 1]].some((it) => DATA_WORDS.includes(it ?? ""))
  );
}

function wipedByLine(
  tool: ToolCall,
  runs: readonly Run[],
): [fields: Field[], harm: string] | undefined {
  const names = new Set(runs.flatMap(({ fields }) => fields.map(nameOf)));
  for (const name of names) {
    const [harm = "", ...commands] = COMMANDS.get(name) ?? [];
    for (const written of commands.flatMap((each) => expandBraces(each, textBudget()))) {
      const match = listedCommand(tool, name, written);
      if (match) return [match.fields, harm];
    }
  }
  const erasing = commandsRun(tool, (field) => ERASERS.test(nameOf(field)))
    .find(({ fields }) => hasWord(fields, DEVICE));
  const statement = commandsRun(tool, (field) => !!traitsOf(field).isDatabaseClient)
    .find(({ command: { args, input = "" } }) => [...args, input].some(wipingStatementIn));
  const task = statement ?? runs.find(namesWipingTask);
  return erasing ? [erasing.fields, DISK] : task && [task.fields, DATABASE];
}

/**
 * The reason to ask the person before a call that wipes a database, removes volumes, destroys
 * infrastructure or erases a disk, or undefined.
 *
 * @example
 * ```ts
 * import { wipesData } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(wipesData({ command: "docker compose down -v" }));
 * assert(!wipesData({ command: "psql -c 'DELETE FROM users WHERE id = 1'" }));
 * ```
 */
export function wipesData(tool: ToolCall): string | undefined {
  return reasonFor(tool, "data", () => {
    const [fields, harm] = wipedByLine(tool, lineOf(tool)?.runs ?? []) ?? [];
    if (fields) return `${shown(fields)} ${harm}, and that cannot be undone.`;
    // A database's MCP server takes a statement as an argument.
    const { sql, query = sql } = tool.input ?? {};
    const runsQuery = wordsOf(tool.name ?? "").some((word) =>
      /^(sql|query|execute|migration)$/.test(word)
    );
    return runsQuery && typeof query === "string" && wipingStatementIn(query)
      ? `\`${displayValue(query)}\` ${DATABASE}, and that cannot be undone.`
      : undefined;
  });
}
