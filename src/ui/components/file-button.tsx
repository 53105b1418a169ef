import type { VNode } from "preact";

interface Props {
  text: string;
  /** The accessible name, if `text` says too little. */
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
          // Reset the input, so that the same file can be picked again after the user has fixed it.
          input.value = "";
          if (files.length > 0 || picks === "folder") onFiles(files);
        }}
      />
    </label>
  );
}
