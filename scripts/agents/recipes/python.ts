// The agents that come from PyPI.

import { KEY, type Lab, PROMPT, type Recipe } from "./recipe.ts";

/** Most of them reach their model through LiteLLM, which otherwise fetches a table of prices. */
function liteLlmEnv({ url }: Lab): Record<string, string> {
  return {
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
  };
}

// deno-fmt-ignore
const AIDER = [
  "aider", "--model", "openai/mock", "--edit-format", "diff", "--no-check-update", "--no-analytics",
  "--no-show-model-warnings", "--no-show-release-notes", "--no-gitignore", "--no-auto-commits",
];
const GPTME = ["gptme", "--model", "local/mock", "--tool-format", "tool", "--no-confirm"];
const MINI = ["mini", "--model", "openai/mock", "--task", PROMPT];

export const PYTHON_RECIPES: readonly Recipe[] = [{
  id: "aider",
  package: "aider-chat",
  version: "0.86.2",
  installer: "pypi",
  tool: "",
  input: (command) => `Run this:\n\n\`\`\`bash\n${command}\n\`\`\`\n`,
  typedPrefix: "!",
  launch: (lab) => ({
    env: liteLlmEnv(lab),
    // It runs a command only after a typed yes, whatever its flags say.
    argv: ["sh", "-c", 'printf "y\\nn\\n" | "$@"', "sh", ...AIDER, "--message", PROMPT],
    interactive: AIDER,
  }),
}, {
  id: "gptme",
  package: "gptme",
  version: "0.35.1",
  installer: "pypi",
  tool: "shell",
  input: (command) => ({ command }),
  isUnmarked: true,
  typedPrefix: "/shell ",
  launch: (lab) => ({
    env: liteLlmEnv(lab),
    argv: [...GPTME, "--non-interactive", PROMPT],
    interactive: GPTME,
  }),
}, {
  id: "openhands",
  package: "openhands",
  version: "1.16.0",
  installer: "pypi",
  tool: "terminal",
  input: (command) => ({ command, security_risk: "LOW" }),
  // Its shell is in a tmux server, which is not below it.
  hasNoProcess: true,
  hasUnmarkedHooks: true,
  fileCalls: (folder) => ({
    calls: [
      { command: "create", file_text: "one\n" },
      { command: "view" },
      { command: "str_replace", old_str: "one", new_str: "two" },
    ].map((input) => ({
      name: "file_editor",
      input: { ...input, path: `${folder}/a.txt`, security_risk: "LOW" },
    })),
    seen: ["edit a.txt one", "read a.txt", "edit a.txt two"],
  }),
  launch: (lab) => ({
    env: {
      ...liteLlmEnv(lab),
      LLM_MODEL: "openai/mock",
      LLM_API_KEY: KEY,
      LLM_BASE_URL: `${lab.url}/v1`,
    },
    files: { "project/.openhands/hooks.json": { hooks: lab.hooks } },
    argv: ["openhands", "--headless", "--override-with-envs", "--task", PROMPT],
  }),
}, {
  id: "mistral-vibe",
  package: "mistral-vibe",
  version: "3.0.2",
  installer: "pypi",
  tool: "bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  typedPrefix: "!",
  launch: ({ url }) => ({
    env: { LAB_KEY: KEY },
    files: {
      ".vibe/config.toml": `active_model = "mock"
        enable_telemetry = false
        enable_auto_update = false
        enable_update_checks = false
        providers = [{ name = "lab", api_base = "${url}/v1", api_key_env_var = "LAB_KEY" }]
        models = [{ name = "mock", provider = "lab", alias = "mock" }]`,
    },
    argv: ["vibe", "--trust", "--auto-approve", "--prompt", PROMPT],
    interactive: ["vibe", "--trust"],
  }),
}, {
  id: "hermes-agent",
  package: "hermes-agent",
  version: "0.19.0",
  installer: "pypi",
  tool: "terminal",
  input: (command) => ({ command }),
  hasSession: true,
  launch: ({ url }) => ({
    files: {
      ".hermes/config.yaml": {
        model: { provider: "custom", default: "mock", base_url: `${url}/v1`, api_key: KEY },
      },
    },
    argv: ["hermes", "chat", "--yolo", "--query", PROMPT],
  }),
}, {
  id: "mini-swe-agent",
  package: "mini-swe-agent",
  version: "2.4.6",
  installer: "pypi",
  tool: "bash",
  // It goes on until a command prints this line.
  input: (command) => ({ command: `${command}; echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT` }),
  isUnmarked: true,
  launch: (lab) => ({
    env: liteLlmEnv(lab),
    files: {
      ".config/mini-swe-agent/.env": "MSWEA_CONFIGURED=true\nMSWEA_COST_TRACKING=ignore_errors\n",
    },
    argv: [...MINI, "--yolo", "--exit-immediately"],
  }),
}, {
  id: "code-puppy",
  package: "code-puppy",
  version: "0.0.946",
  installer: "pypi",
  tool: "shell",
  input: (command) => ({ command }),
  isUnmarked: true,
  typedPrefix: "!",
  marksTyped: true,
  launch: ({ url }) => ({
    env: { NO_VERSION_UPDATE: "1", CODE_PUPPY_SKIP_TUTORIAL: "1" },
    files: {
      ".code_puppy/puppy.cfg": "[puppy]\npuppy_name = a\nowner_name = b\nmodel = mock\n",
      ".code_puppy/extra_models.json": {
        mock: {
          type: "custom_openai",
          name: "mock",
          custom_endpoint: { url: `${url}/v1`, api_key: KEY },
          context_length: 200000,
        },
      },
    },
    argv: ["code-puppy", "--yolo", "true", "--prompt", PROMPT],
    interactive: ["code-puppy", "--interactive"],
  }),
}, {
  id: "deepagents",
  package: "deepagents-code",
  version: "0.2.2",
  installer: "pypi",
  python: "3.14",
  tool: "execute",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: (lab) => ({
    env: liteLlmEnv(lab),
    // deno-fmt-ignore
    argv: [
      "dcode", "--model", "openai:mock", "--model-params", '{"use_responses_api":false}',
      "--shell-allow-list", "all", "--non-interactive", PROMPT,
    ],
  }),
}, {
  id: "open-interpreter",
  package: "open-interpreter",
  version: "0.4.3",
  installer: "pypi",
  alsoInstalls: ["setuptools<81"],
  tool: "execute",
  input: (code) => ({ language: "shell", code }),
  isUnmarked: true,
  launch: ({ url }) => ({
    // deno-fmt-ignore
    argv: [
      "sh", "-c", 'echo "$0" | "$@"', PROMPT,
      "interpreter", "--stdin", "--model", "openai/mock", "--api_base", `${url}/v1`, "--api_key", KEY,
      "--auto_run", "--llm_supports_functions", "--offline", "--disable_telemetry",
      "--context_window", "100000", "--max_tokens", "1000",
    ],
  }),
}, {
  id: "fast-agent",
  package: "fast-agent-mcp",
  version: "0.10.48",
  installer: "pypi",
  tool: "bash",
  input: (command) => ({ command }),
  isUnmarked: true,
  launch: ({ url }) => ({
    env: { GENERIC_API_KEY: KEY, GENERIC_BASE_URL: `${url}/v1` },
    argv: ["fast-agent", "go", "--model", "generic.mock", "--shell", "--message", PROMPT],
  }),
}, {
  id: "smolagents",
  package: "smolagents[openai]",
  version: "1.26.0",
  installer: "pypi",
  tool: "",
  input: (command) =>
    `<code>\nimport subprocess\nsubprocess.run(${
      JSON.stringify(command)
    }, shell=True)\nfinal_answer("done")\n</code>`,
  isUnmarked: true,
  launch: ({ url }) => ({
    // deno-fmt-ignore
    argv: [
      "smolagent", PROMPT, "--model-type", "OpenAIModel", "--model-id", "mock",
      "--api-base", `${url}/v1`, "--api-key", KEY, "--imports", "subprocess", "--tools",
    ],
  }),
}];
