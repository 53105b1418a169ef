import type { VNode } from "preact";
import { type Link, readLink } from "../../links/read-link.ts";
import { senderNotice } from "../../links/sender-results.ts";
import { Alert } from "../components/alert.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { LinkResults } from "./link-results.tsx";
import { OpenLinkForm } from "./open-link-form.tsx";
import { ReproduceSection } from "./reproduce-section.tsx";
import "./link.css";

/** `hash` is null until the user has given a link. */
export function LinkView({ hash }: { hash: string | null }): VNode | null {
  const { value: link, problem } = useAsync(async () => (hash === null ? null : readLink(hash)), [hash]);
  if (link) return <SenderResults link={link} />;
  if (hash !== null && !problem) return null;
  return (
    <>
      <Alert message={problem} />
      <OpenLinkForm />
    </>
  );
}

function SenderResults({ link }: { link: Link }): VNode {
  return (
    <>
      <p class="notice" role="note">
        {senderNotice(link)}
      </p>
      <LinkResults link={link} />
      <ReproduceSection link={link} />
    </>
  );
}
