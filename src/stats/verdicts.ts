/** Links store a verdict as its index here, so only append. */
export const VERDICTS = ["better", "worse", "too close to call"] as const;
