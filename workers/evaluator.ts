import { expose } from "comlink";
import { Service } from "../src/worker/service.ts";

expose(new Service());
