export const RUN_FILE_VERSION = 2;

export const STATUSES = ["running", "finished", "stopped", "failed"] as const;
