// Starts an agent of Cursor's SDK. With no account it runs the project's first hooks, and then fails to log in.

import { createServer } from "node:http";

// It looks its model up before it runs any hook.
const backEnd = createServer(({ url }, response) =>
  url === "/v1/models"
    ? response.end(JSON.stringify({ items: [{ id: "default" }] }))
    : response.writeHead(404).end()
);
await new Promise((resolve) => backEnd.listen(0, "127.0.0.1", resolve));
process.env.CURSOR_BACKEND_URL = `http://127.0.0.1:${backEnd.address().port}`;

const { Agent } = await import("@cursor/sdk");
try {
  const agent = await Agent.create({
    apiKey: "dummy-key",
    model: { id: "default" },
    local: { cwd: process.cwd(), settingSources: ["project"] },
  });
  await (await agent.send("a prompt for the guard")).wait();
} catch (error) {
  console.error(error.message);
}
process.exit(0);
