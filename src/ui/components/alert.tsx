import type { VNode } from "preact";
import { withoutFlagHints } from "../../core/format-text.ts";
import { leftToRight } from "../../core/text-direction.ts";

export function Alert({ message }: { message: string | null | undefined }): VNode | null {
  if (!message) return null;
  return (
    <p class="alert" role="alert">
      {leftToRight(withoutFlagHints(message))}
    </p>
  );
}
