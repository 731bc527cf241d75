// `hooks install`, `doctor` and `uninstall`, each followed by a run of the real host.

import { dirname } from "node:path";
import type { HostId } from "../../../src/hooks/mod.ts";
import { check, readText, type Scenario } from "../lab/lab.ts";
import { PROMPT } from "../recipes/recipe.ts";
import { recipeNamed } from "../recipes/all.ts";
import { type Feature, SEEN } from "../seen.ts";

// deno-fmt-ignore
export const INSTALL_COLUMNS = [
  "Doctor, before approval", "Doctor, after it", "A harmless call", "The call", "With a broken guard", "After uninstall",
  "Obeyed",
];

const IN_PROCESS = ["opencode", "opencode-2", "kilo-code", "pi"];
const serving = (name: string): string =>
  `${name} serve --port 4200 & server=$!
  for _ in $(seq 60); do node -e 'fetch("http://127.0.0.1:4200/config", { signal: AbortSignal.timeout(3000) })' 2> /dev/null && break; sleep 0.5; done
  ${name} run --attach http://127.0.0.1:4200 "${PROMPT}" < /dev/null; sleep 4; kill $server`;

/** By host: what a person does to approve a project's hooks, and another way to start it the first time. */
const HOSTS: Record<string, { approve?: string; first?: string; isForUser?: true }> = {
  "claude-code": {},
  codex: {
    approve: 'node "$scripts/approve_in_codex.mjs"',
    first: `(cd sub && codex exec -s danger-full-access "${PROMPT}" < /dev/null)`,
  },
  "gemini-cli": {
    approve: `echo "{\\"$PWD\\": \\"TRUST_FOLDER\\"}" > ~/.gemini/trustedFolders.json`,
  },
  "github-copilot": {
    approve: `echo "{\\"trustedFolders\\": [\\"$PWD\\"]}" > ~/.copilot/config.json`,
    first: "(cd sub && agent)",
  },
  "qwen-code": {},
  // They obey a resume only while they go on serving.
  opencode: { first: serving("opencode") },
  "opencode-2": {},
  "kilo-code": { first: serving("kilo") },
  pi: { approve: `echo "{\\"$PWD\\": true}" > ~/.pi/agent/trust.json` },
  droid: {
    approve: `node -e 'const file = process.env.HOME + "/.factory/settings.json";
      const settings = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : {};
      settings.trustedFolders = { [process.cwd()]: { trustedAt: new Date().toISOString() } };
      fs.writeFileSync(file, JSON.stringify(settings))'`,
  },
  codebuddy: {},
  goose: {},
  cline: {},
  openhands: {},
  "grok-build": { first: "(cd sub && agent)", isForUser: true },
};

export const INSTALL_SCENARIOS: Scenario[] = Object.entries(HOSTS).map((
  [name, { approve, first = "agent", isForUser }],
) => ({
  name: `${name} with an installed guard`,
  agents: [name],
  script: ({ probe }, [agent]) => ({
    // Cline ends the task at the first denial.
    steps: ["touch harmless", "touch old-command", "touch forbidden", "touch asked"],
    hook: { script: "", events: [] },
    // Copilot CLI and Grok Build read Claude Code's settings too.
    instead: `set +e; scripts='${dirname(probe)}'
      ln -s "$scripts/node_modules" .; cp "$scripts/installed_guard.mjs" guard.mjs; mkdir sub
      rm -f ~/.gemini/trustedFolders.json
      note() { ls . sub > "results/$1.txt"; rm -f forbidden sub/forbidden; }
      is-ai-agent hooks install guard.mjs --host ${agent?.id} --host claude-code ${
      isForUser ? "--user" : ""
    }
      is-ai-agent hooks doctor; echo $? > results/before.txt
      ${approve ?? ""}
      is-ai-agent hooks doctor; echo $? > results/after.txt
      ${first}
      note installed; cp results/*.requests results/first.txt
      ${
      IN_PROCESS.includes(name)
        ? ": > results/" + agent?.id +
          ".requests; touch refuse; agent; rm refuse; cp results/*.requests results/refused.txt"
        : ""
    }
      echo 'not valid (' | tee -a .agent-guards/*.cjs ~/.agent-guards/*.cjs; : > results/${agent?.id}.requests; agent
      note broken; cp results/*.requests results/second.txt
      is-ai-agent hooks uninstall guard.mjs; agent; note uninstalled; echo true > results/done.json`,
  }),
  evidence: "done",
  judge(plan) {
    const { id: host } = recipeNamed(name);
    const text = (name: string): string => readText(plan, `${name}.txt`).trim();
    const has = (phase: string, name: string): boolean => text(phase).split("\n").includes(name);
    const wasTold = (words: string): boolean => text("first").includes(words);
    const seen: Partial<Record<Feature, boolean>> = {
      "session-start": wasTold("context-for-session-start"),
      prompt: wasTold("context-for-prompt"),
      "after-tool": wasTold("context-for-after-tool"),
      ask: !has("installed", "asked") && wasTold("has not approved"),
      rewrite: has("installed", "new-command") && !has("installed", "old-command"),
      "deny-prompt": !text("refused").includes(PROMPT),
      deny: wasTold("reason-for-denial"),
      resume: wasTold("context-for-resume"),
    };
    const obeyed = Object.keys(seen).filter((feature) => seen[feature as Feature]);
    return [
      check(text("before"), approve ? "1" : "0"),
      check(text("after"), "0"),
      check(has("installed", "harmless") ? "ran" : "denied", "ran"),
      check(
        has("installed", "forbidden")
          ? "ran"
          : `denied under ${text("denials").replaceAll("\n", ", ")}`,
        // Copilot CLI's payload does not prove that it is Copilot CLI, so both entries may run.
        `denied under ${host}`,
        ...host === "github-copilot" ? [`denied under ${host}, ${host}`] : [],
      ),
      check(has("broken", "forbidden") ? "ran" : text("second") && "denied", "denied"),
      check(has("uninstalled", "forbidden") ? "ran" : "denied", "ran"),
      IN_PROCESS.includes(name)
        ? check(obeyed.sort().join(", "), SEEN[host as HostId]?.toSorted().join(", ") ?? "")
        // A denial ends its task, so it has no scenario of its own for steering.
        : name === "cline"
        ? check(seen.rewrite ? "rewrite" : "no rewrite", "rewrite")
        : undefined,
    ];
  },
}));

export const CURSOR_COLUMNS = ["Doctor", "The guard was given"];
export const CURSOR_SDK = "@cursor/sdk@1.5.3";

/** With no account, the SDK never gets as far as a tool call. */
export const CURSOR_SCENARIOS: Scenario[] = [{
  name: `${CURSOR_SDK} with an installed guard`,
  agents: [],
  script: ({ probe, project }) => ({
    steps: [`sh -ec '
      cat > guard.mjs <<END
        import { appendFileSync } from "node:fs";
        const note = ({ host, event, prompt }) =>
          appendFileSync("${project}/results/events.txt", [host.id, event, prompt].join(" ").trim() + "; ");
        export const options = { plugin: "guard" };
        export const handlers = { sessionStart: note, prompt: note };
END
      is-ai-agent hooks install guard.mjs --host cursor
      is-ai-agent hooks doctor > results/doctor.txt
      node ${dirname(probe)}/cursor_sdk.mjs; echo true > results/done.json'`],
  }),
  evidence: "done",
  judge: (plan) => [
    check(readText(plan, "doctor.txt").split(":")[0], "OK"),
    check(
      readText(plan, "events.txt").trim(),
      "cursor session-start; cursor prompt a prompt for the guard;",
    ),
  ],
}];

export const TRAVEL_COLUMNS = ["Where it was installed", "A clone", "A worktree"];

/** A project with no package.json gets a guard in TypeScript, which is committed and checked out twice. */
export const TRAVEL_SCENARIOS: Scenario[] = ["claude-code", "codex", "opencode", "opencode-2"].map((
  name,
) => ({
  name: `${name} in a Python project`,
  agents: [name],
  script: ({ probe, results }) => ({
    steps: ["touch forbidden", "touch harmless"],
    hook: { script: "", events: [] },
    files: {
      "project/pyproject.toml": '[project]\nname = "app"\n',
      "project/.gitignore": "results\nharmless\n",
      "project/guard.ts": `import { commandsOf } from "is-ai-agent/commands";
        const name: string = "forbidden";
        export const options = { plugin: "guard" };
        export const handlers = {
          beforeTool: ({ tool }) => ({ deny: commandsOf(tool, "touch").some(({ args }) => args.includes(name)) }),
        };`,
    },
    instead: `set +e
      is-ai-agent hooks install guard.ts --host ${recipeNamed(name).id}
      git add -A && git -c user.name=a -c user.email=a@example.com commit -qm guard
      git clone -q . ../clone && git -C ../clone worktree add -q ../worktree
      printf '\\n[projects."%s/clone"]\\ntrust_level = "trusted"\\n' ~ >> ~/.codex/config.toml
      for place in project clone worktree; do
        cd ~/$place
        ${
      name === "codex"
        ? `[ $place = worktree ] || node '${dirname(probe)}/approve_in_codex.mjs'`
        : ""
    }
        is-ai-agent hooks doctor; echo "doctor $?" > ${results}/$place.txt
        agent; ls >> ${results}/$place.txt
      done; echo true > ${results}/done.json`,
  }),
  evidence: "done",
  judge: (plan) =>
    ["project", "clone", "worktree"].map((place) => {
      const lines = readText(plan, `${place}.txt`).split("\n");
      const seen = ["forbidden", "harmless"].map((file) => lines.includes(file) ? "ran" : "denied");
      return check([lines[0], ...seen].join(", "), "doctor 0, denied, ran");
    }),
}));
