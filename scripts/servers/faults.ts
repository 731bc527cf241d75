// Small projects with every kind of fault, for measuring `check` against what a request and a browser see.

/** An edit: a file, and the text that it then has. */
export type Change = readonly [file: string, text: string];

/** One project. A kind of fault that it cannot have is left out. */
export interface Faulty {
  name: string;
  dev: string;
  files: Record<string, string>;
  faults: Partial<Record<"syntax" | "import" | "run-time" | "template" | "browser", Change>>;
  /** The file whose creation repairs the missing import. */
  missing: Change;
  /** It goes on serving its last good build, so a request does not show that the build is broken. */
  isStatic?: true;
  /** It is built on Vite, where an edit to a source file must need no restart. */
  isVite?: true;
  /** Where the server reads `.env`: code that works only with a new variable, and the text that gives the variable. */
  withEnv?: readonly [code: Change, env: string];
  /** A command to run once, before the server starts. */
  build?: string[];
  /** The path of the page that has the faults, if that is not the first. */
  page?: string;
  /** In a workspace: the server's folder, its dependencies, and the links that an install would make. */
  folder?: string;
  dependencies?: Record<string, string>;
  links?: Record<string, string>;
  /** What it needs beside the packages that all projects share. */
  packages?: string[];
  pythonPackages?: string[];
  fromCondaForge?: string;
}

export const CLIENT = 'document.title = "ready";\n';
export const BROKEN_CLIENT = `${CLIENT}nowhere();\n`;
export const page = (script: string, body: string): string =>
  `<h1>${body}</h1>\n<script src="${script}"></script>\n`;

export function nodeProject(name: string, dev: string, ending: string): Faulty {
  const lib = `lib.${ending}`;
  const word = "export const word = () => 'hello';\n";
  return {
    name,
    dev: `${dev} server.${ending}`,
    files: {
      [`server.${ending}`]: `import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import nunjucks from "nunjucks";
import { word } from "./${lib}";
createServer(({ url }, response) => {
  try {
    if (url === "/client.js") return response.end(readFileSync("public/client.js"));
    response.setHeader("content-type", "text/html");
    response.end(new nunjucks.Environment(new nunjucks.FileSystemLoader()).render("page.njk", { word: word() }));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end("Internal error");
  }
}).listen(3000, () => console.log("http://localhost:3000/"));\n`,
      [lib]: word,
      "page.njk": page("/client.js", "{{ word }}"),
      "public/client.js": CLIENT,
    },
    faults: {
      syntax: [lib, `${word}const broken = ;\n`],
      import: [lib, `import "./missing.${ending}";\n${word}`],
      "run-time": [lib, "export const word = () => nowhere();\n"],
      template: ["page.njk", page("/client.js", "{% if %}")],
      browser: ["public/client.js", BROKEN_CLIENT],
    },
    missing: [`missing.${ending}`, "export {};\n"],
  };
}

export function pythonProject(name: string, dev: string, files: Faulty["files"]): Faulty {
  const word = 'def word():\n    return "hello"\n';
  return {
    name,
    dev: `/usr/bin/python3 ${dev}`,
    files: {
      ...files,
      "lib.py": word,
      "templates/page.html": page("/static/client.js", "{{ word }}"),
      "static/client.js": CLIENT,
    },
    faults: {
      syntax: ["lib.py", `${word}broken = (\n`],
      import: ["lib.py", `import missing\n${word}`],
      "run-time": ["lib.py", "def word():\n    return nowhere()\n"],
      template: ["templates/page.html", page("/static/client.js", "{% if %}")],
      browser: ["static/client.js", BROKEN_CLIENT],
    },
    missing: ["missing.py", ""],
  };
}

function component(code: string, template = "<p>{{ word }}</p>"): string {
  return `<script setup>\nconst word = "hello";\n${code}\n</script>\n<template>${template}</template>\n`;
}

function componentFaults(file: string, onMounted: string): Pick<Faulty, "faults"> {
  return {
    faults: {
      syntax: [file, component("const broken = ;")],
      import: [file, component('import "./missing.js";')],
      "run-time": [file, component("nowhere();")],
      template: [file, component("", "<p>{{ word </p>")],
      browser: [file, component(`${onMounted}onMounted(() => nowhere());`)],
    },
  };
}

const DATA = 'export default { word: "hello" };\n';
const PHP = "<?php\nfunction word() { return 'hello'; }\n";

export const FAULTY: readonly Faulty[] = [
  {
    name: "vue",
    isVite: true,
    dev: "vite",
    files: {
      "vite.config.js":
        'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };\n',
      "index.html": '<div id="app"></div><script type="module" src="/src/main.js"></script>',
      "src/main.js": `import { createApp, defineAsyncComponent } from "vue";
createApp(defineAsyncComponent(() => import("./Lazy.vue"))).mount("#app");\n`,
      "src/Lazy.vue": component(""),
    },
    ...componentFaults("src/Lazy.vue", 'import { onMounted } from "vue"; '),
    missing: ["src/missing.js", "export {};\n"],
  },
  {
    name: "nuxt",
    dev: "nuxt dev",
    files: {
      "nuxt.config.js": "export default { telemetry: false, devtools: { enabled: false } };\n",
      "app/app.vue": component(""),
    },
    ...componentFaults("app/app.vue", ""),
    missing: ["app/missing.js", "export {};\n"],
  },
  {
    name: "eleventy",
    dev: "eleventy --serve",
    isStatic: true,
    files: {
      "eleventy.config.js":
        'export default (config) => void config.addPassthroughCopy("client.js");\n',
      "index.njk": page("/client.js", "{{ site.word }}"),
      "_data/site.js": DATA,
      "client.js": CLIENT,
    },
    faults: {
      syntax: ["_data/site.js", `${DATA}const broken = ;\n`],
      import: [
        "index.njk",
        `{% include "missing.njk" %}\n${page("/client.js", "{{ site.word }}")}`,
      ],
      "run-time": ["_data/site.js", `nowhere();\n${DATA}`],
      template: ["index.njk", page("/client.js", "{% if %}")],
      browser: ["client.js", BROKEN_CLIENT],
    },
    missing: ["_includes/missing.njk", "<p></p>\n"],
  },
  nodeProject("node-watch", "node --watch", "js"),
  nodeProject("tsx-watch", "tsx watch", "ts"),
  pythonProject("django", "app.py runserver", {
    "app.py": `import os, sys
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
execute_from_command_line(sys.argv)\n`,
    "settings.py": `DEBUG = True
SECRET_KEY = "test"
ROOT_URLCONF = "urls"
INSTALLED_APPS = ["django.contrib.staticfiles"]
STATIC_URL = "/static/"
STATICFILES_DIRS = ["static"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]\n`,
    "urls.py": `from django.shortcuts import render
from django.urls import path
from lib import word
urlpatterns = [path("", lambda request: render(request, "page.html", {"word": word()}))]\n`,
  }),
  pythonProject("uvicorn", "-m uvicorn app:app --reload", {
    "app.py": `from jinja2 import Environment, FileSystemLoader
from lib import word
async def app(scope, receive, send):
    if scope["type"] != "http":
        return
    is_script = scope["path"] == "/static/client.js"
    pages = Environment(loader=FileSystemLoader("templates"))
    body = open("static/client.js").read() if is_script else pages.get_template("page.html").render(word=word())
    kind = b"text/javascript" if is_script else b"text/html"
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", kind)]})
    await send({"type": "http.response.body", "body": body.encode()})\n`,
  }),
  pythonProject("flask", "-m flask --debug run", {
    "app.py": `from flask import Flask, render_template
from lib import word
app = Flask(__name__)
@app.route("/")
def home():
    return render_template("page.html", word=word())\n`,
  }),
  {
    name: "php",
    dev: "php -S 127.0.0.1:8000",
    files: {
      "index.php": "<?php\nrequire 'lib.php';\nrequire 'page.php';\n",
      "lib.php": PHP,
      "page.php": page("/client.js", "<?= word() ?>"),
      "client.js": CLIENT,
    },
    faults: {
      syntax: ["lib.php", `${PHP}$broken = ;\n`],
      import: ["lib.php", `${PHP}require 'missing.php';\n`],
      "run-time": ["lib.php", "<?php\nfunction word() { return nowhere(); }\n"],
      template: ["page.php", page("/client.js", "<?php if (word()): ?>")],
      browser: ["client.js", BROKEN_CLIENT],
    },
    missing: ["missing.php", "<?php\n"],
  },
  pythonProject("bottle", "app.py", {
    "app.py": `from bottle import jinja2_template, route, run, static_file
from lib import word
route("/")(lambda: jinja2_template("page.html", template_lookup=["templates"], word=word()))
route("/static/<name>")(lambda name: static_file(name, root="static"))
run(port=8080, debug=True, reloader=True)\n`,
  }),
  {
    name: "hugo",
    dev: "hugo server",
    files: {
      "config.toml": 'disableKinds = ["taxonomy", "term"]\n',
      "data/site.json": '{ "word": "hello" }\n',
      "layouts/index.html": page("/client.js", "{{ .Site.Data.site.word }}"),
      "layouts/partials/other.html": "",
      "static/client.js": CLIENT,
    },
    faults: {
      syntax: ["data/site.json", '{ "word": }\n'],
      import: ["layouts/index.html", page("/client.js", 'hello {{ partial "missing.html" . }}')],
      "run-time": ["layouts/index.html", page("/client.js", "hello {{ div 1 0 }}")],
      template: ["layouts/index.html", page("/client.js", "hello {{ if }}")],
      browser: ["static/client.js", BROKEN_CLIENT],
    },
    missing: ["layouts/partials/missing.html", "<p></p>\n"],
  },
];
