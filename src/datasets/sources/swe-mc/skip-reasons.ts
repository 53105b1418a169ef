/** Why an instance is left out, in the order of checking. Instances are grouped by this text, so it has no details. */
export const REASONS = {
  licence: "its repository is not listed as MIT, Apache-2.0 or BSD-3",
  noStatement: "its problem statement is empty",
  unreadablePatch: "its patch cannot be read",
  manyFiles: "its patch changes more than one file",
  wholeFile: "its patch adds, deletes or renames a file",
  notPython: "its patch changes no Python code",
  manyStretches: "its patch changes more than one stretch of lines",
  badAddress: "its commit or file path is malformed",
  noFile: "its file is missing at the base commit",
  mismatch: "its patch does not match its file",
  unparsed: "its file cannot be parsed with certainty",
  manyChunks: "its patch changes more than one chunk",
  noChunk: "its patch changes no existing chunk",
  fewChunks: "its file has too few chunks",
} as const;

export type Reason = (typeof REASONS)[keyof typeof REASONS];
