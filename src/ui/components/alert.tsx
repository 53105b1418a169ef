import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";

export function Alert({ message }: { message: string | null | undefined }): VNode | null {
  if (!message) return null;
  return (
    <p class="alert" role="alert">
      {leftToRight(message)}
    </p>
  );
}
