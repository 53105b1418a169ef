import { Command } from "commander";
import { InputError } from "../../core/errors.ts";
import { startServer } from "../server/server.ts";

/** Fixed, because a browser stores models and runs by origin. */
export const DEFAULT_PORT = 4717;

export function serveCommand(page: string): Command {
  return new Command("serve")
    .description("start the web page on this computer, and print its address (the default command)")
    .option(
      "--port <number>",
      "the port to use; a browser stores separate models and runs for each port",
      String(DEFAULT_PORT),
    )
    .action(async (flags: { port: string }) => {
      const port = Number(flags.port);
      if (!/^\d+$/.test(flags.port) || port > 65535)
        throw new InputError(`--port must be a port number, not "${flags.port}".`);
      const server = await startServer({ page, port }).catch((error: unknown) => {
        if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
        throw new Error(
          `Port ${port} is in use. If Winnow is running there, open http://localhost:${port}/; else give --port.`,
        );
      });
      console.log(`Winnow is at http://localhost:${server.port}/`);
    });
}
