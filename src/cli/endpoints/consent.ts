// Asks for the user's consent before questions or an API key go to a server.
import { InputError } from "../../core/errors.ts";
import { isUnencrypted } from "../../engines/servers/access.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { type EndpointFlags, typedEndpoint } from "../flags/endpoint-flags.ts";
import { type Prompter, isYes, terminalPrompter } from "../output/terminal.ts";
import { API_KEY } from "./forward-requests.ts";

type Flags = EndpointFlags & { yes?: boolean };

/** Asks about servers that the experiment's file names and `--endpoint` does not. */
export async function confirmServers(
  { models, datasets }: Experiment,
  flags: Flags,
  prompter = terminalPrompter(),
): Promise<void> {
  const typed = typedEndpoint(flags);
  const untyped = new Set(models.flatMap(({ endpoint }) => endpoint ?? []).filter((endpoint) => endpoint !== typed));
  if (flags.yes || untyped.size === 0) return;
  const sets = new Set(datasets.flatMap(({ source, demos }) => [source, ...(demos ? [demos.source] : [])]));
  const risk = `This file sends the questions of ${[...sets].join(", ")} to ${[...untyped].join(" and ")}.`;
  await confirm(risk, "Name the server with --endpoint, or add --yes to agree.", prompter);
}

export async function confirmUnencryptedKey(flags: Flags, key = API_KEY, prompter = terminalPrompter()): Promise<void> {
  const endpoint = typedEndpoint(flags);
  if (flags.yes || !key?.trim() || endpoint === undefined || !isUnencrypted(endpoint)) return;
  const risk = `WINNOW_API_KEY would travel unencrypted to ${endpoint}, so others on the network could read it.`;
  await confirm(risk, "Use an https address, or add --yes to agree.", prompter);
}

async function confirm(risk: string, advice: string, { ask }: Prompter): Promise<void> {
  if (!ask) throw new InputError(`${risk} Nothing was sent. ${advice}`);
  if (!isYes(await ask(`${risk} Go on? [y/N] `))) throw new InputError("Nothing was sent.");
}
