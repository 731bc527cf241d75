// Where each host looks for hooks. `NAME` in a path is the plugin's name.

import { detectHost, type HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";

/** How a hook is registered with one host. */
export interface Place {
  /** The file in a project. Without one, the person must paste the hook. */
  project?: string;
  /** The user's file, from the host's own folder or from `~`. */
  user: string;
  /** The keys under which JSON holds the hooks, by default `hooks`. A `script` is a whole file of ours. */
  under?: readonly string[] | "script";
  /** The file needs `"version": 1`. */
  isVersioned?: true;
  /** Its program, and after that any more files that show that a project uses it. */
  signs: readonly string[];
  /** Holds the project's folder, for a host whose hooks may start outside it. */
  variable?: string;
  /** The hosts whose hooks it runs too. */
  alsoReads?: readonly HostId[];
  /** What the person must still do after an install in a project. */
  step?: string;
}

function inFolder(folder: string, file: string, program: string, more?: Partial<Place>): Place {
  return { project: `${folder}/${file}`, user: file, signs: [program, folder], ...more };
}

const SETTINGS = "settings.json";
const CLAUDE: HostId[] = ["claude-code"];
/** How a person makes most hosts trust a project. */
export const TRUST = "start it in this folder, and trust the folder";
const COPILOT: Place = {
  project: ".github/hooks/NAME.json",
  user: "hooks/NAME.json",
  isVersioned: true,
  signs: ["copilot", ".github/hooks", ".github/copilot-instructions.md"],
  alsoReads: CLAUDE,
  step: TRUST,
};

export const PLACES: Readonly<Record<HostId, Place>> = {
  "amazon-q-cli": { user: "cli-agents/AGENT.json", signs: ["qchat", ".amazonq"] },
  antigravity: {
    project: ".agents/hooks.json",
    user: "~/.gemini/config/hooks.json",
    under: ["NAME"],
    signs: ["agy", ".agents/hooks.json"],
  },
  augment: inFolder(".augment", SETTINGS, "auggie", { variable: "AUGMENT_PROJECT_DIR" }),
  "claude-code": inFolder(".claude", SETTINGS, "claude", {
    signs: ["claude", ".claude", "CLAUDE.md"],
    variable: "CLAUDE_PROJECT_DIR",
  }),
  cline: inFolder(".clinerules", "hooks/NAME", "cline", {
    user: "~/Documents/Cline/Hooks/NAME",
    under: "script",
  }),
  codebuddy: inFolder(".codebuddy", SETTINGS, "codebuddy", { variable: "CODEBUDDY_PROJECT_DIR" }),
  codex: inFolder(".codex", "hooks.json", "codex"),
  crush: { project: ".crush.json", user: "crush.json", signs: ["crush", ".crush", "crush.json"] },
  cursor: inFolder(".cursor", "hooks.json", "cursor-agent", {
    isVersioned: true,
    alsoReads: CLAUDE,
  }),
  devin: inFolder(".devin", "config.json", "devin", {
    variable: "DEVIN_PROJECT_DIR",
    alsoReads: CLAUDE,
  }),
  droid: inFolder(".factory", SETTINGS, "droid", { variable: "FACTORY_PROJECT_DIR" }),
  "gemini-cli": inFolder(".gemini", SETTINGS, "gemini", {
    signs: ["gemini", ".gemini", "GEMINI.md"],
    variable: "GEMINI_PROJECT_DIR",
    step: TRUST,
  }),
  "github-copilot": COPILOT,
  goose: {
    project: ".agents/plugins/NAME/hooks/hooks.json",
    user: "~/.agents/plugins/NAME/hooks/hooks.json",
    signs: ["", ".goosehints"],
  },
  "grok-build": inFolder(".grok", "hooks/NAME.json", "grok", {
    alsoReads: ["claude-code", "cursor"],
    step: "start it in this folder, and run /hooks-trust",
  }),
  "kilo-code": inFolder(".kilo", "plugins/NAME.js", "kilo", { under: "script" }),
  "kimi-code": { user: "config.toml", signs: ["kimi"] },
  kiro: { user: "agents/AGENT.json", signs: ["kiro-cli", ".kiro"] },
  opencode: inFolder(".opencode", "plugins/NAME.js", "opencode", {
    signs: ["opencode", ".opencode", "opencode.json"],
    under: "script",
  }),
  openhands: inFolder(".openhands", "hooks.json", "openhands"),
  pi: inFolder(".pi", "extensions/NAME.js", "pi", { under: "script", step: TRUST }),
  qoder: inFolder(".qoder", SETTINGS, "qodercli", { variable: "QODER_PROJECT_DIR" }),
  "qwen-code": inFolder(".qwen", SETTINGS, "qwen", { variable: "QWEN_PROJECT_DIR" }),
  "vscode-copilot": COPILOT,
  windsurf: inFolder(".windsurf", "hooks.json", "windsurf"),
};

/** The host under whose name a hook is registered. VS Code reads Copilot CLI's files, and would run a second entry too. */
export function registeredAs(host: HostId): HostId {
  return host === "vscode-copilot" ? "github-copilot" : host;
}

/** The host's own folder for this user. */
export function userFolder(host: HostId): string {
  return detectHost({ host: registeredAs(host), stateIn: "config" }).stateDir;
}

/** The path of a host's file, in this project or, with none, for the user. */
export function fileFor(host: HostId, project: string | undefined, name: string): string {
  const place = PLACES[host];
  const [folder, path] = project && place.project
    ? [project, place.project]
    : place.user.startsWith("~/")
    ? [builtin("os").homedir(), place.user.slice(2)]
    : [userFolder(host), place.user];
  return builtin("path").join(folder, path.replace("NAME", () => name));
}

/** The files there that exist, for any plugin. */
export function filesOf(host: HostId, project: string | undefined): string[] {
  const fs = builtin("fs");
  const [before = "", after] = fileFor(host, project, "\0").split("\0");
  const [ending = ""] = after?.split(/[\\/]/) ?? [];
  const names = after === undefined ? [] : attempt(() => fs.readdirSync(before)) ?? [];
  const paths = names.filter((name) => name.endsWith(ending))
    .map((name) => before + name + after?.slice(ending.length));
  return (after === undefined ? [before] : paths).filter((path) =>
    attempt(() => fs.statSync(path, { throwIfNoEntry: false })?.isFile())
  );
}

/** The same files, each with its text, which is empty if it cannot be read. */
export function textsOf(
  host: HostId,
  project: string | undefined,
): { file: string; text: string }[] {
  return filesOf(host, project).map((file) => ({
    file,
    text: attempt(() => builtin("fs").readFileSync(file, "utf8")) ?? "",
  }));
}
