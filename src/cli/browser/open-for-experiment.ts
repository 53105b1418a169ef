// Opens the headless page with what an experiment's models need: forwarding to their servers, and any llama-server.
import type { Access } from "../../engines/servers/access.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { createForwarding } from "../endpoints/forward-requests.ts";
import { applyLlamaServerFlag, type LlamaServerFlag } from "../flags/llama-server-flag.ts";
import type { CustomModelLocation } from "../server/custom-model-relay.ts";
import { type HeadlessOptions, type HeadlessPage, openHeadless } from "./headless.ts";
import { profileFolder } from "./profile.ts";

type Flags = LlamaServerFlag & Parameters<typeof createForwarding>[1] & { profile?: string };

interface Options extends Pick<HeadlessOptions, "page" | "browserFlags" | "onProgress"> {
  customModels: CustomModelLocation[];
}

interface Opened {
  headless: HeadlessPage;
  profile: string;
  access: Access[];
  usesLlamaServer: boolean;
  close: () => Promise<void>;
}

export async function openForExperiment(experiment: Experiment, flags: Flags, options: Options): Promise<Opened> {
  const { page, customModels } = options;
  const profile = profileFolder(flags);
  const llamaServer = await applyLlamaServerFlag(flags, experiment, { page, profile, customModels });
  const { access, close: closeEndpoints, ...forwarding } = createForwarding(experiment.models, flags);
  const headless = await openHeadless({ ...options, profile, llamaServer, forwarding });
  async function close(): Promise<void> {
    closeEndpoints();
    await headless.close();
    await llamaServer?.close();
  }
  return { headless, profile, access, usesLlamaServer: llamaServer !== undefined, close };
}
