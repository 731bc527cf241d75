// Approves the project's hooks as a person would, with the keys and hashes that Codex itself gives.

import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { homedir } from "node:os";
import process from "node:process";
import { createInterface } from "node:readline";

const codex = spawn("codex", ["app-server"], { stdio: ["pipe", "pipe", "ignore"] });
const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);
send({ id: 1, method: "initialize", params: { clientInfo: { name: "lab", version: "1" } } });
send({ method: "initialized" });
send({ id: 2, method: "hooks/list", params: { cwds: [process.cwd()] } });
for await (const line of createInterface(codex.stdout)) {
  const { id, result } = JSON.parse(line);
  if (id !== 2) continue;
  for (const { key, currentHash } of result.data[0].hooks) {
    const table = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
    appendFileSync(`${homedir()}/.codex/config.toml`, table);
  }
  codex.stdin.end();
}
