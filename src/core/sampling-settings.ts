import { z } from "zod";

/** The EoT paper's, from its Figure 6. */
export const SAMPLING_TEMPERATURE = 0.8;

/** Shared by every reading and method that generates. */
export const maxTokens = z.int().min(1).default(256).describe("Most tokens to write in one reply");
