/** The built page's files that the library uses too. `site/page-files-plugin.ts` writes this module. */
declare module "virtual:page-files" {
  export function startWorker(): Worker;
  /** The URL of each file in the page's `models` folder, by its path in the page. */
  export function modelFiles(): Record<string, string>;
}
