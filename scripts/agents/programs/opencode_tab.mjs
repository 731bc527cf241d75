// Opens a terminal tab in OpenCode's server, as its own interface does, and types a line there.

import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

const [port, line] = process.argv.slice(2);
const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
let response;
while (!response) {
  await sleep(500);
  // A request that arrives while it starts is never answered.
  const signal = AbortSignal.timeout(5000);
  response = await fetch(`http://127.0.0.1:${port}/pty`, { ...request, signal }).catch(() => {});
}
const { id } = await response.json();
const socket = new WebSocket(`ws://127.0.0.1:${port}/pty/${id}/connect`);
socket.onopen = () => socket.send(`${line}\r`);
