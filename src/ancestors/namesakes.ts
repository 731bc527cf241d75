// Tells an agent's program from other software of the same name, such as a person's own script.

import type { TreeProcess } from "../system/processes/walk.ts";
import type { Launch } from "./launch.ts";
import type { Traits } from "./traits.ts";

/** Where installers put programs. An agent in any other place needs its marker. */
// deno-fmt-ignore
const INSTALL_FOLDERS = [
  "/usr/bin/", "/usr/local/bin/", "/usr/lib/", "/usr/share/", "/homebrew/", "/.linuxbrew/",
  "/Caskroom/", "/nix/store/", "/.nix-profile/", "/snap/", "/Applications/", "/.local/", "/.nvm/",
  "/.bun/", "/.cargo/", "/.opencode/", "/.codex/", "/.claude/local/", "/.factory/", "/extensions/",
  "/node_modules/", "/site-packages/", "/AppData/", "/Program Files/", "/scoop/",
];

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Whether an installer put the program there. A person's own is in a project, or in `~/bin`. */
function isInstalled({ path, script }: Launch, paths: string[], firstWord: string): boolean {
  // A program that was found on PATH shows no folder. A script always does, unless it is in this one.
  if (!path.includes("/")) return !script || script === "module";
  // pip puts a package's commands beside the Python of their environment.
  if (script === "python" && folderOf(path) === folderOf(firstWord)) return true;
  return paths.some((each) => INSTALL_FOLDERS.some((folder) => `/${each}`.includes(folder)));
}

/** Whether the agent is not written in the script's language, or the script is known to be in no package. */
function isOtherScript(traits: Traits, { script }: Launch, isOnDisk: boolean): boolean {
  return script === "javascript" ? !traits.packages || isOnDisk : !!script && !traits.pythonPackage;
}

/** Whether nothing but its name says that this process is the agent. */
export function isOnlyAName(traits: Traits, launch: Launch, process: TreeProcess): boolean {
  const { sharedName, packages = [], pythonPackage = [] } = traits;
  const { name = "", path, args } = launch;
  const firstWord = (process.argv[0] ?? "").replaceAll("\\", "/");
  const target = process.followLink?.(path)?.replaceAll("\\", "/");
  const paths = [path, target ?? ""];
  const ownFolders = [
    // A native program is in a package for its platform, such as `@github/copilot-linux-x64`.
    ...packages.map((each) => `node_modules/${each}`),
    ...[pythonPackage, sharedName?.folders ?? []].flat().map((folder) => `/${folder}/`),
  ];
  // Python's own path shows the environment that the script was installed in.
  const isInOwnFolder = launch.packages.some((each) => packages.includes(each)) ||
    [...paths, firstWord].some((each) => ownFolders.some((folder) => each.includes(folder)));
  if (isInOwnFolder) return false;
  if (name === sharedName?.name) {
    if (sharedName.isPython && launch.script !== "python") return true;
    return !sharedName.subcommands?.includes(args[0] ?? "");
  }
  // Nobody picks a name such as `kimi-code` or `codex-x86_64-apple-darwin` by chance.
  const file = path.slice(folderOf(path).length);
  if (file.includes("-") || file.includes("_")) return false;
  return isOtherScript(traits, launch, !!target) || !isInstalled(launch, paths, firstWord);
}
