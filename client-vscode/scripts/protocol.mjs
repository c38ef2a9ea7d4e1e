// Regenerates src/protocol.ts from the server's models.

import { writeFileSync } from "node:fs";
import { python } from "./python.mjs";

writeFileSync("src/protocol.ts", python("scripts/protocol_types.py"));
