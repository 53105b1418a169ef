import { useEffect, useState } from "preact/hooks";
import type { CreatedLink, SharingOptions } from "../../links/make-link.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { useAsync } from "../hooks/use-async.ts";
import { service } from "../state/library.ts";

interface CurrentLink {
  made: CreatedLink | undefined;
  problem: string | null;
  /** False while `made` still has the user's earlier privacy choices. Such a link must not be offered. */
  isAllowed: boolean;
}

/** The run's link, which is made again whenever the run has more results. */
export function useCurrentLink({ id, status, progress }: RunRecord, allowed: SharingOptions): CurrentLink {
  const latest = `${status} ${progress.cohorts}`;
  const [requested, setRequested] = useState(latest);
  const { value, problem, stale } = useAsync(
    async () => ({ allowed, made: await service.links.make(id, allowed) }),
    [id, allowed, requested],
  );
  // One request at a time, because a fast run adds results more often than a link can be made.
  useEffect(() => {
    if (!stale) setRequested(latest);
  }, [stale, latest]);
  const isAllowed = value?.allowed.questions === allowed.questions && value.allowed.addresses === allowed.addresses;
  return { made: value?.made, problem, isAllowed };
}
