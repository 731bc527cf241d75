// A loopback server for the background tests. Its flags choose how it misbehaves.

const process = require("node:process");
const args = process.argv.slice(2);
const valueOf = (flag) => args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1);

require("node:fs").appendFileSync("starts.txt", `${process.pid}\n`);
if (args.includes("--stubborn")) process.on("SIGTERM", () => console.log("ignored SIGTERM"));

if (args.includes("--polite")) {
  process.on("SIGTERM", () => {
    require("node:fs").writeFileSync("goodbye.txt", "");
    process.exit();
  });
}
if (valueOf("--stops-on")) {
  const stop = () => require("node:fs").existsSync(valueOf("--stops-on")) && process.exit();
  process.on("SIGTERM", () => setInterval(stop, 20));
}
if (args.includes("--needs-stdin")) process.stdin.on("end", () => process.exit(3)).resume();

const server = require("node:http").createServer((request, response) => {
  if (request.url === "/crash") {
    console.error("last words");
    process.exit(7);
  }
  if (request.url === "/say") console.log("said");
  if (request.url === "/quit") setTimeout(() => process.exit(0), 50);
  response.setHeader("connection", "close");
  response.end(JSON.stringify({ pid: process.pid, args, env: process.env }));
});

setTimeout(() => {
  server.listen(Number(valueOf("--port") ?? 0), "127.0.0.1", () => {
    const { port } = server.address();
    if (!args.includes("--quiet")) console.log(`Local: http://127.0.0.1:\x1b[1m${port}\x1b[22m/`);
  });
}, Number(valueOf("--delay") ?? 0));
