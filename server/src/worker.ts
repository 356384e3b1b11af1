import { serveCalls } from "./platform/worker-thread.js";
import { learningApi } from "./project/learning-round.js";
import { concordanceApi } from "./services/concordance/corpus-index.js";
import { batchApi } from "./services/tag-batch.js";
import { serviceApi } from "./services/worker-api.js";

serveCalls((onProgress) => ({ ...learningApi, ...batchApi, ...concordanceApi, ...serviceApi(onProgress) }));
