import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { counted } from "../../core/format-text.ts";
import { leftToRight } from "../../core/text-direction.ts";
import type { SharingOptions, CreatedLink } from "../../links/make-link.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { bindField, CheckInput, TextInput } from "../components/inputs.tsx";
import { ModalDialog } from "../components/modal-dialog.tsx";
import { pageAddress, setAddress, typedAddress, linkBaseAddress } from "./public-address.ts";
import { useCurrentLink } from "./use-current-link.ts";
import "./link.css";

export function ShareButton({ record }: { record: RunRecord }): VNode {
  const open = useSignal(false);
  return (
    <>
      <button onClick={() => (open.value = true)}>Share</button>
      {open.value && <ShareDialog record={record} onClose={() => (open.value = false)} />}
    </>
  );
}

function ShareDialog({ record, onClose }: { record: RunRecord; onClose: () => void }): VNode {
  const allowed = useSignal<SharingOptions>({ questions: false, addresses: false });
  const { made, problem, isAllowed } = useCurrentLink(record, allowed.value);
  const { address, remark } = linkBaseAddress();

  return (
    <ModalDialog title="Share this run" className="share-dialog" onClose={onClose}>
      <Alert message={problem} />
      {made && (
        <>
          {made.progress && <p class="notice">{made.progress}</p>}
          <p class="hint">
            A link holds the experiment, its figures and answers, and the names of your GPU and browser. Nothing is
            uploaded.
          </p>
          <PrivacyOptions made={made} allowed={allowed} />
          <TextInput
            label="Public address of Winnow"
            empty={pageAddress()}
            value={typedAddress.value}
            onChange={setAddress}
          />
          <p class="hint">{remark}</p>
          {address && isAllowed && <CopyableLink link={address + made.hash} />}
        </>
      )}
    </ModalDialog>
  );
}

function PrivacyOptions({ made, allowed }: { made: CreatedLink; allowed: Signal<SharingOptions> }): VNode {
  const { inside, left, hasPrivateAddresses, notes } = made;
  return (
    <>
      {inside.length > 0 && (
        <p class="notice" role="note">
          Your questions travel inside this link: whoever has it can read all of {leftToRight(inside.join(" and "))},
          with the answers.
        </p>
      )}
      {notes.length > 0 && <p class="hint">{leftToRight(notes.join(" "))}</p>}
      {left.length > 0 && (
        <p class="hint">To reproduce the run, a visitor is asked for {leftToRight(left.join(" and "))}.</p>
      )}
      {inside.length + left.length > 0 && (
        <CheckInput label="Put my questions in the link, if they fit" {...bindField(allowed, "questions")} />
      )}
      {hasPrivateAddresses && (
        <CheckInput
          label="Put the private addresses and paths of my questions and servers in the link: whoever has it can use them"
          {...bindField(allowed, "addresses")}
        />
      )}
    </>
  );
}

function CopyableLink({ link }: { link: string }): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const last = useSignal<{ link: string; outcome: string } | null>(null);
  async function copy(): Promise<void> {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      last.value = { link, outcome: "Copied." };
    } catch {
      last.value = { link, outcome: "The browser did not let the page copy it. It is selected for you to copy." };
    }
  }
  return (
    <>
      <label class="field">
        <span>Link, of {counted(link.length, "character")}</span>
        <textarea ref={field} class="link-text" rows={4} readOnly value={link} />
      </label>
      <div class="actions">
        <button class="primary" onClick={() => void copy()}>
          Copy link
        </button>
        <span class="hint" role="status">
          {last.value && (last.value.link === link ? last.value.outcome : "The link has changed since you copied it.")}
        </span>
      </div>
    </>
  );
}
