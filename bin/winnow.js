#!/usr/bin/env node
import { existsSync } from "node:fs";

// A checkout rebuilds when its sources change. An installed package has no build.js, and is already built.
if (existsSync(new URL("build.js", import.meta.url))) await (await import("./build.js")).buildIfStale();
await import(new URL("../dist/node/main.js", import.meta.url).href);
