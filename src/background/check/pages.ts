// Guesses the address of a page from the path of its file. An endpoint is never guessed, since its GET may do work.

/** The group is the page's path. In `pages/`, a plain script is an endpoint for Astro and a page for Next. */
const PAGE_FILES = [
  /\/routes((?:\/.*)?)\/\+page(?:@[^/]*)?\.(?:svelte|(?:server\.)?[jt]s)$/,
  /\/app((?:\/.*)?)\/page\.(?:[jt]sx?|mdx)$/,
  /\/pages(\/(?!api\/).*)\.(?:astro|vue|mdx?|[jt]sx)$/,
];
const NEXT_PAGE = /\/pages(\/(?!api\/).*)\.[jt]s$/;

/** The page that this file is, as a relative URL. `path` starts at the top of its project. */
export function pageFor(path: string, isNext: boolean): string | undefined {
  const found = [...PAGE_FILES, ...isNext ? [NEXT_PAGE] : []]
    .map((pattern) => pattern.exec(`/${path.replaceAll("\\", "/")}`)?.[1]).find((it) =>
      it !== undefined
    );
  // Groups and slots add nothing to the address. We have no value for a parameter, and `_app` is no page.
  const names = found?.replace(/\/index$/, "").split("/").filter((name) =>
    name && !/^[(@]/.test(name)
  );
  return names && !names.some((name) => /^_|[[$]/.test(name))
    ? `./${names.map(encodeURIComponent).join("/")}`
    : undefined;
}

/** Whether this is a template, a component or a style sheet, which servers mostly load only for a page that uses it. */
export function isPartOfPage(path: string): boolean {
  return /\.(?:html?|njk|jinja2?|j2|hbs|ejs|erb|liquid|twig|php|vue|svelte|astro|[jt]sx|s?css)$/
    .test(path);
}
