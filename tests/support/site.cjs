// A server for tests that never reloads. It gives out the files of public/, and notes each request.
const { appendFileSync, existsSync, readFileSync, watch } = require("node:fs");
const { createServer } = require("node:http");
const process = require("node:process");

const code = existsSync("app.js") ? readFileSync("app.js", "utf8") : "";
const TYPES = { html: "text/html", js: "text/javascript" };

if (process.env.AT_START) console.error(process.env.AT_START);
if (code === "throws") throw new Error(`no start in ${process.cwd()}/app.js:1`);
if (code === "exits") process.exit(console.log("💣 app.js:7") ?? 1);
if (process.env.WRITES) setTimeout(() => appendFileSync("made.txt", "1"), +process.env.WRITES);
let words = "";
if (process.env.WORDS) {
  const load = () => words = readFileSync("words.js", "utf8").split('"')[1];
  watch("words.js", load);
  load();
}
if (process.env.TICK) setInterval(() => console.log(`tick ${Date.now()}`), 500);

for (let count = 0; count < Number(process.env.PORTS ?? 1); count++) {
  const server = createServer(({ url, method }, response) => {
    appendFileSync("requests.log", `${method} ${url}\n`);
    console.log(`${method} ${url}`);
    if (process.env.COUNTS) appendFileSync("visits.txt", "1");
    if (words) return response.end(`<p>${words}</p><p>${new Date().toISOString()}</p>`);
    if (url === "/slow") return setTimeout(() => response.end(), 500);
    if (code === "boots" && process.uptime() < 3) return response.writeHead(502).end();
    if (code === "hangs") return;
    // Python reads the new file too, to quote it in the old code's stack.
    if (code === "broken") {
      readFileSync("app.js");
      console.error("Haml::SyntaxError (bad nesting):\n\napp.js:3");
      return response.writeHead(500).end("Internal Server Error");
    }
    if (url === "/throws") console.error(`TypeError: no\n    at f (${process.cwd()}/app.js:3:1)`);
    if (url === "/throws" || (count > 0 && existsSync("second_fails.log"))) {
      return response.writeHead(500).end("<style>p {}</style><p>the flux capacitor is empty</p>");
    }
    const file = `public${url === "/" ? "/index.html" : url}`;
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[file.split(".").pop()] ?? "text/plain" });
    response.end(readFileSync(file));
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
}
