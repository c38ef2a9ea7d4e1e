// Regenerates src/protocol.ts and the configuration's JSON Schema from the server's models.

import { writeFileSync } from "node:fs";
import { python } from "./python.mjs";

writeFileSync("src/protocol.ts", python("scripts/protocol_types.py"));
writeFileSync("assets/scip-fresh.schema.json", python("scripts/protocol_types.py", "--config"));
