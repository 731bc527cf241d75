// Which files usually hold secrets.

import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { isLocal } from "../disk.ts";

const ENV_FILE = /^(\.env(rc)?([._~-].*)?|.+\.env(\.(local|bak))?|\.dev\.vars(\..+)?)$/;
/** An env file with one of these words in its name only shows the form, or is code. */
const EXAMPLE =
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)($|[._-])|\.(md|[cm]?[jt]s)$/;
const KEY_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)[\w-]*|ssh_host_\w+_key|.*\.(key|p12|pfx|p8|ppk|jks|keystore))$/;
const PUBLIC_NAME = /cert|crt|chain|pub|bundle|(^|[._-])(ca|csr)[._-]/;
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
/** All that these hold is copied or searched with them. */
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

/** Whether this absolute path usually holds secrets. Where a name is used for both kinds, the content decides. */
export function holdsSecrets(spelling: string): boolean {
  // macOS and Windows find a file in any letter case.
  const path = spelling.toLowerCase();
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (ENV_FILE.test(name)) {
    // Python's environments are often folders of this name.
    return !isExample(name) && !(isLocal(path) && builtin("fs").existsSync(`${spelling}/.`));
  }
  if (name.endsWith(".pem")) {
    const text = textIn(spelling);
    return text?.includes("-----BEGIN")
      ? text.includes("PRIVATE KEY")
      : /key|priv/.test(name)
      ? !name.includes("pub")
      : !PUBLIC_NAME.test(name);
  }
  if (name === ".npmrc" || name === ".yarnrc.yml") {
    return /(_auth\w*|_password|npmAuth\w+)\s*[=:]\s*(?!["']?\$)\S/.test(textIn(spelling) ?? "") ||
      builtin("path").resolve(spelling, "..") === builtin("os").homedir();
  }
  if (path.endsWith(`/.ssh/${name}`)) return !PUBLIC_IN_SSH.test(name);
  return (KEY_FILE.test(name) && !name.includes("pub")) || SECRET_FOLDER.test(path) ||
    CREDENTIALS.some((ending) => path.endsWith(`/${ending}`));
}
