import type { VNode } from "preact";

export function Alert({ message }: { message: string | null | undefined }): VNode | null {
  if (!message) return null;
  return (
    <p class="alert" role="alert">
      {message}
    </p>
  );
}
