import type { VNode } from "preact";

interface Props {
  text: string;
  /** What a screen reader calls it, where `text` says too little. */
  label?: string;
  picks?: "file" | "files" | "folder";
  onFiles: (files: File[]) => void;
}

export function FileButton({ text, label, picks = "file", onFiles }: Props): VNode {
  return (
    <label class="button">
      {text}
      <input
        type="file"
        multiple={picks !== "file"}
        aria-label={label}
        ref={(input) => void input?.toggleAttribute("webkitdirectory", picks === "folder")}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          // So that the same file, once mended, can be picked again.
          input.value = "";
          if (files.length > 0 || picks === "folder") onFiles(files);
        }}
      />
    </label>
  );
}
