// A real llama-server with SmolLM2-135M. It needs micromamba, python3 and huggingface.co.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { onTestFinished, vi } from "vitest";
import { createProxyFetch } from "../../src/cli/download.ts";
import { getModelEntry } from "../../src/engines/catalogue/catalogue.ts";

const LLAMA_CPP = "llama.cpp=9222=cpu*";
const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];
const NAME = "smollm2";
const execute = promisify(execFile);

/** Starts it on loopback for the current test, and returns the flags that name it. */
export async function llamaServer(scratch) {
  const [program, weights] = await Promise.all([install(scratch("llama.cpp")), convert(scratch)]);
  const port = await freePort();
  const flags = ["--model", weights, "--alias", NAME, "--host", "127.0.0.1", "--port", port, "--ctx-size", "4096"];
  const server = spawn(program, flags, { stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void server.kill());
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  await vi.waitUntil(() => server.exitCode !== null || log.includes("server is listening"), { timeout: 120_000 });
  if (server.exitCode !== null) throw new Error(`llama-server did not start:\n${log}`);
  return ["--endpoint", `http://127.0.0.1:${port}`, "--model", NAME];
}

async function install(folder) {
  await execute("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, "-c", "conda-forge", LLAMA_CPP]).catch(
    (cause) => {
      if (cause.code !== "ENOENT") throw cause;
      throw new Error(`This test installs llama.cpp with micromamba, which must be on the PATH.`, { cause });
    },
  );
  return `${folder}/bin/llama-server`;
}

async function convert(scratch) {
  const [folder, python, target] = [scratch("weights"), scratch("python"), scratch("smollm2.gguf")];
  await Promise.all([download(folder), installConverter(python)]);
  await execute(`${python}/bin/python`, ["tools/to_gguf.py", folder, target]);
  return target;
}

async function installConverter(folder) {
  await execute("python3", ["-m", "venv", folder]);
  await execute(`${folder}/bin/pip`, ["install", "--quiet", "--no-compile", "-r", "tools/requirements-gguf.txt"]);
}

/** The revision that the built-in model has. */
async function download(target) {
  const { folder } = await getModelEntry("smollm2-135m");
  await mkdir(target);
  for (const file of FILES) {
    const response = await createProxyFetch()(folder + file);
    if (!response.ok) throw new Error(`${folder}${file}: HTTP status ${response.status}`);
    await writeFile(`${target}/${file}`, response.body);
  }
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}
