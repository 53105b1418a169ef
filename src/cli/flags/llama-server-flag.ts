import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import { isGgufName } from "../../engines/gguf-name.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { createLlamaServerRoutes, type LlamaServerOptions, type LlamaServerRoutes } from "../llama-server/routes.ts";

export interface LlamaServerFlag {
  /** The program's name or path. True if the flag has no value. */
  llamaServer?: string | true;
}

export function llamaServerOption(): Option {
  const description =
    "run GGUF models in llama.cpp's llama-server, which takes any size and can be faster than the browser; give its path if it is not on your PATH";
  return new Option("--llama-server [path]", description);
}

/** Undefined without the flag. No server is started until a model is loaded. */
export async function applyLlamaServerFlag(
  { llamaServer: program }: LlamaServerFlag,
  { models }: Experiment,
  options: Omit<LlamaServerOptions, "program">,
): Promise<LlamaServerRoutes | undefined> {
  if (program === undefined) return undefined;
  if (!models.some(({ name, endpoint }) => endpoint === undefined && isGgufName(name)))
    throw new InputError(
      "--llama-server runs GGUF models, and this experiment has none. Name one with --model FILE.gguf.",
    );
  return createLlamaServerRoutes({ ...options, program: program === true ? "llama-server" : program });
}
