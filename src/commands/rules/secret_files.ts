// Which files usually hold secrets.

import { builtin } from "../../system/runtime/builtins.ts";
import { requireChoice } from "../../util/checks.ts";
import type { ToolCall } from "../call.ts";
import { matcherOf } from "./places.ts";
import { attempt } from "../../util/errors.ts";
import { isLocal } from "../shell/disk.ts";

const ENV_FILE = /^(\.env(rc)?([._~-].*)?|.+\.env(\.(local|bak))?|\.dev\.vars(\..+)?)$/;
/** An env file with one of these words in its name only shows the form, or is code. */
const EXAMPLE =
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)($|[._-])|\.(md|[cm]?[jt]s)$/;
const KEY_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)[\w-]*|ssh_host_\w+_key|.*\.(key|p12|pfx|p8|ppk|jks|keystore))$/;
/** The words in a name that mark a public key, a private one, and a certificate. */
const PUBLIC_WORD = /(?<![a-z])pub(lic)?(key)?(?![a-z])/;
const PRIVATE_WORD = /(?<![a-z])(key|priv(ate)?(key)?)(?![a-z])/;
const CERTIFICATE_WORD =
  /(?<![a-z])((ca|root)?cert(ificate)?s?|crt|(full)?chain|bundle|(root)?ca|csr)(?![a-z])/;
const PUBLIC_IN_SSH = /^(config|known_hosts.*|authorized_keys|allowed_signers|.*\.pub)$/;

/** The endings of the paths in which common tools keep their credentials. */
// deno-fmt-ignore
const CREDENTIALS = [
  ".netrc", "_netrc", ".git-credentials", ".config/git/credentials", ".pypirc", ".pgpass", ".my.cnf",
  ".vault-token", ".s3cfg", ".aws/credentials", ".docker/config.json", ".kube/config", "gh/hosts.yml",
  "glab-cli/config.yml", "gcloud/credentials.db", "gcloud/access_tokens.db",
  "application_default_credentials.json", ".azure/msal_token_cache.json", ".cargo/credentials",
  ".cargo/credentials.toml", ".gem/credentials", "credentials.tfrc.json", "rclone/rclone.conf",
  "huggingface/token", ".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json",
  "opencode/auth.json", "credentials.json", "service-account.json", "etc/shadow",
];
/** Folders that hold secrets. A command that copies or searches such a folder opens all that is in it. */
const SECRET_FOLDER =
  /\/(\.(ssh|aws|gnupg|kube)|\.config\/(gh|gcloud))$|\/(\.aws\/(sso|cli)\/cache|\.gnupg\/private-keys[^/]*)(\/|$)/;

/** The text of a small, regular file. Reading anything else, such as a pipe, could wait for ever. */
function textIn(path: string): string | undefined {
  const fs = builtin("fs");
  const stats = isLocal(path)
    ? attempt(() => fs.statSync(path, { throwIfNoEntry: false }))
    : undefined;
  return stats?.isFile() && stats.size < 1_000_000
    ? attempt(() => fs.readFileSync(path, "utf8"))
    : undefined;
}

/** Whether this is the name of an example of an env file. */
export function isExample(path: string): boolean {
  return EXAMPLE.test(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
}

/** Whether this is the name of an env file, or of an example of one. */
export function isEnvName(path: string): boolean {
  return ENV_FILE.test(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
}

/** Whether this absolute path usually holds secrets. Where a name is used for both kinds, the content decides. */
function holdsSecrets(spelling: string): boolean {
  // macOS and Windows find a file in any letter case.
  const path = spelling.toLowerCase();
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (ENV_FILE.test(name)) {
    // Python's environments are often folders of this name.
    return !isExample(name) && !(isLocal(path) && builtin("fs").existsSync(`${spelling}/.`));
  }
  if (name.endsWith(".pem")) {
    const text = textIn(spelling);
    if (text?.includes("-----BEGIN")) return text.includes("PRIVATE KEY");
    return !PUBLIC_WORD.test(name) && (PRIVATE_WORD.test(name) || !CERTIFICATE_WORD.test(name));
  }
  if (name === ".npmrc" || name === ".yarnrc.yml") {
    return /(_auth\w*|_password|npmAuth\w+)\s*[=:]\s*(?!["']?\$)\S/.test(textIn(spelling) ?? "") ||
      builtin("path").resolve(spelling, "..") === builtin("os").homedir();
  }
  if (path.endsWith(`/.ssh/${name}`)) return !PUBLIC_IN_SSH.test(name);
  return (KEY_FILE.test(name) && !PUBLIC_WORD.test(name)) || SECRET_FOLDER.test(path) ||
    CREDENTIALS.some((ending) => path.endsWith(`/${ending}`));
}

/**
 * Paths, which may have wildcards. One with no slash is a name in any folder. Any other starts from
 * the top of the project, `~` or `/`. A folder stands for all that is in it.
 */
export interface SecretOptions {
  /** More files that hold secrets. */
  add?: readonly string[] | undefined;
  /** Files that hold none, whatever they are called. */
  exempt?: readonly string[] | undefined;
}

/** Returns a function that says whether a path holds secrets, by our own list and by these options. */
export function secretTest(tool: ToolCall, options: SecretOptions): (path: string) => boolean {
  for (const key of Object.keys(options)) requireChoice("option", key, ["add", "exempt"]);
  const isAdded = matcherOf(options.add, tool, "add and exempt");
  const isExempt = matcherOf(options.exempt, tool, "add and exempt");
  return (path) => !isExempt(path) && (isAdded(path) || holdsSecrets(path));
}
