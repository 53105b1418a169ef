// Prints the database of a command's profile, as a fixture for tests/storage: node dump-database.js PROFILE BROWSER
import { chromium } from "playwright-core";

const [profile, executablePath] = process.argv.slice(2);
const browser = await chromium.launchPersistentContext(profile, { executablePath });
await browser.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
const [page] = browser.pages();
await page.goto("http://winnow.localhost/");
const dump = await page.evaluate(async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const db = await done(indexedDB.open("winnow"));
  const tables = {};
  for (const name of db.objectStoreNames) {
    const table = db.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([done(table.getAllKeys()), done(table.getAll())]);
    tables[name] = keys.map((key, index) => [key, values[index]]);
  }
  return JSON.stringify({ version: db.version, tables });
});
await browser.close();
console.log(dump);
