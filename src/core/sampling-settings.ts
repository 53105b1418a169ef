import { z } from "zod";

/** From Figure 6 of the EoT paper. */
export const SAMPLING_TEMPERATURE = 0.8;

/** Shared by every reading and method that generates. */
export const maxTokens = z.int().min(1).default(256).describe("Most tokens to write in one reply");
