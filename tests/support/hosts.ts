// Servers on loopback that stand in for a static host and for Hugging Face.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { afterAll } from "vitest";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** While `isDown`, it drops every connection. `asked` has the paths that reached it. */
export async function host(answer) {
  const state = { origin: "", isDown: false, asked: [] };
  const server = createServer((request, response) => {
    if (state.isDown) return request.socket.destroy();
    const { pathname } = new URL(request.url, state.origin);
    state.asked.push(pathname);
    answer(pathname, response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => server.close().closeAllConnections());
  state.origin = `http://localhost:${server.address().port}`;
  return state;
}

/** Serves whichever folder `deployed` returns under `base`, with no header but the type. Like GitHub Pages, it has a 404 page. */
export function fileServer(base, deployed) {
  return host(async (path, response) => {
    if (`${path}/` === base) return response.writeHead(301, { Location: base }).end();
    const name = path.slice(base.length) || "index.html";
    const content = path.startsWith(base) && (await readFile(join(deployed(), name)).catch(() => null));
    if (!content)
      return response.writeHead(404, { "Content-Type": "text/html" }).end(await readFile(join(deployed(), "404.html")));
    response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(content);
  });
}

/**
 * `files` are by `/resolve/` path. As on the Hub, none is given at once: a small file is a 307 to a relative address,
 * weights are a 302 to a signed one, and every hop names the origin that may read it.
 */
export function hub(files) {
  return host((path, response, { headers }) => {
    response.setHeader("Access-Control-Allow-Origin", headers.origin ?? "*").setHeader("Vary", "Origin");
    const target = /^\/(?:cdn|api\/resolve-cache)(\/.*)/.exec(path)?.[1];
    if (!files.has(target ?? path)) return response.writeHead(404).end("Entry not found");
    if (target) return response.end(files.get(target));
    if (!path.endsWith(".safetensors")) return response.writeHead(307, { Location: `/api/resolve-cache${path}` }).end();
    response.writeHead(302, { Location: `http://${headers.host}/cdn${path}?Expires=1&Signature=a` }).end();
  });
}

/** A page asks Hugging Face itself for a GGUF file. The function that this returns sends those requests to the mirror's files. */
export async function hubRedirector(mirror) {
  const hub = await host((path, response) =>
    response.setHeader("Access-Control-Allow-Origin", "*").end(mirror.files.get(`huggingface.co${path}`)),
  );
  return (page) =>
    page.context().route("https://huggingface.co/**", (route) => {
      const headers = { Location: hub.origin + new URL(route.request().url()).pathname };
      return route.fulfill({ status: 307, headers: { ...headers, "Access-Control-Allow-Origin": "*" } });
    });
}
