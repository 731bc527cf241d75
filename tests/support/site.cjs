// A server for tests that never reloads. It gives out the files of public/, and notes each request.
const { appendFileSync, existsSync, futimesSync, readFileSync, statSync, watch } = require(
  "node:fs",
);
const { createServer } = require("node:http");
const process = require("node:process");

let cached = "broken";
const TYPES = { html: "text/html", js: "text/javascript" };

if (process.env.AT_START) console.error(process.env.AT_START);
if (process.env.RELOADS) {
  watch("app.js", () => setTimeout(() => console.log(cached = "", "Restarting"), 1050));
}
let words = "";
if (process.env.WORDS) {
  const load = () => words = readFileSync("words.js", "utf8").split('"')[1];
  watch("words.js", load);
  load();
}
if (process.env.TICK) setInterval(() => console.log(`tick ${Date.now()}`), 500);

for (let count = 0; count < Number(process.env.PORTS ?? 1); count++) {
  const server = createServer(({ url, method }, response) => {
    // A file's clock moves in steps, so a line can seem older than the request that caused it.
    if (process.env.CHATTY) {
      console.log("running app.js");
      futimesSync(1, new Date(), new Date(Date.now() - 12));
      return setTimeout(() => response.end(console.log(`${method} ${url}`)), 40);
    }
    appendFileSync("requests.log", `${method} ${url}\n`);
    console.log(`${method} ${url}`);
    if (process.env.COUNTS) appendFileSync("visits.txt", "1");
    if (words) return response.end(`<p>${words}</p><p>${new Date().toISOString()}</p>`);
    if (url === "/slow") return setTimeout(() => response.end(), 500);
    // Like PHP's cache, this looks at app.js again only a while after that has changed.
    if (url === "/cached" && Date.now() - statSync("app.js").mtimeMs > 1500) {
      cached = readFileSync("app.js", "utf8");
    }
    if (url === "/traced") readFileSync("app.js");
    if (url === "/cached" || url === "/traced") {
      if (cached) console.error(`Error: stale in ${process.cwd()}/app.js:1`);
      return response.writeHead(cached ? 500 : 200).end();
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
