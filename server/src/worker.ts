import { serveCalls } from "./platform/worker-thread.js";
import { learningApi } from "./project/learning-round.js";
import { batchApi } from "./services/tag-batch.js";
import { serviceApi } from "./services/worker-api.js";

serveCalls((onProgress) => ({ ...learningApi, ...batchApi, ...serviceApi(onProgress) }));
