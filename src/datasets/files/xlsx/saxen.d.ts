/** The package ships no types. This is the part that `xml.ts` uses. */
declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: "closeTag" | "text" | "cdata", handle: (value: string) => void): this;
    /** Throws if the XML is not well formed. */
    parse(xml: string): void;
  }
}
