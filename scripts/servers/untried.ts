// Projects that `check` was not written from. One that leads to a change in the code moves to frameworks.ts.

import { type Faulty, nodeProject, pythonProject } from "./faults.ts";
import { moduleFaults, WORD } from "./frameworks.ts";

const JINJA = `from jinja2 import Environment, FileSystemLoader
from lib import word
def home():
    return Environment(loader=FileSystemLoader("templates")).get_template("page.html").render(word=word())`;

export const UNTRIED: readonly Faulty[] = [
  { ...nodeProject("bun-hot", "bun --hot", "js"), fromCondaForge: "bun" },
  {
    ...nodeProject("deno-watch", "deno run -A --node-modules-dir=manual --watch", "ts"),
    fromCondaForge: "deno",
    dependencies: { nunjucks: "*" },
  },
  {
    name: "rspack",
    dev: "rspack serve",
    isStatic: true,
    packages: ["@rspack/core", "@rspack/cli", "@rspack/dev-server"].map((name) => `${name}@2`),
    files: {
      "rspack.config.js": `import { rspack } from "@rspack/core";
export default { mode: "development", plugins: [new rspack.HtmlRspackPlugin()] };\n`,
      "src/index.js": 'import { word } from "./lib.js";\ndocument.body.append(word());\n',
      "src/lib.js": WORD,
    },
    faults: moduleFaults("src/lib.js", "missing.js"),
    missing: ["src/missing.js", "export {};\n"],
  },
  {
    ...pythonProject("gunicorn", "", {
      "app.py": `${JINJA}
def app(environ, start):
    is_script = environ["PATH_INFO"] == "/static/client.js"
    body = open("static/client.js").read() if is_script else home()
    start("200 OK", [("Content-Type", "text/javascript" if is_script else "text/html")])
    return [body.encode()]\n`,
    }),
    dev: "gunicorn --reload app:app",
    pythonPackages: ["gunicorn==23.0.0", "jinja2==3.1.6"],
  },
  {
    ...pythonProject("tornado", "", {
      "app.py": `${JINJA}
import tornado.ioloop, tornado.web
class Home(tornado.web.RequestHandler):
    def get(self):
        self.write(home())
tornado.web.Application([("/", Home)], static_path="static", debug=True).listen(8888, "127.0.0.1")
print("http://127.0.0.1:8888/", flush=True)
tornado.ioloop.IOLoop.current().start()\n`,
    }),
    dev: "python -m tornado.autoreload app.py",
    pythonPackages: ["tornado==6.5.2", "jinja2==3.1.6"],
  },
];
