// The Web Worker that reads datasets, runs models and keeps the results.
import { ENGINES } from "../src/engines/registry.ts";
import { exposeService } from "../src/worker/service/service.ts";

exposeService(ENGINES);
