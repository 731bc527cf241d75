// Does what a person's browser does with a Jupyter server: runs a command in a new terminal, or in a cell.

import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

const [way, command] = process.argv.slice(2);
const HOST = "127.0.0.1:8888";

async function create(kind) {
  while (true) {
    const url = `http://${HOST}/api/${kind}?token=lab`;
    const answer = await fetch(url, { method: "POST", body: "{}" }).catch(() => {});
    if (answer?.ok) return await answer.json();
    await sleep(200);
  }
}

async function send(path, message) {
  const socket = new WebSocket(`ws://${HOST}/${path}?token=lab`);
  await new Promise((resolve) => socket.onopen = resolve);
  socket.send(JSON.stringify(message));
}

if (way === "terminal") {
  await send(`terminals/websocket/${(await create("terminals")).name}`, ["stdin", `${command}\r`]);
} else {
  await send(`api/kernels/${(await create("kernels")).id}/channels`, {
    channel: "shell",
    header: { msg_id: "1", msg_type: "execute_request", session: "lab", version: "5.3" },
    parent_header: {},
    metadata: {},
    content: {
      code: `import subprocess; subprocess.run(${JSON.stringify(command)}, shell=True)`,
      silent: false,
    },
  });
}
