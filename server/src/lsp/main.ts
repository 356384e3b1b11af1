import { createConnection } from "vscode-languageserver/node";
import { keepHeapTight } from "../platform/memory.js";
import { serveFeatures } from "./features.js";
import { serveJobs } from "./services.js";
import { serveLifecycle } from "./lifecycle.js";
import { Session } from "./session.js";

keepHeapTight();
const session = new Session(createConnection());
serveLifecycle(session);
serveFeatures(session);
serveJobs(session);
session.connection.listen();
