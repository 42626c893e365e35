// One process, so that all of these share one PostgreSQL.

import "./transactions.ts";
import "./refusals.ts";
import "./agreement.ts";
import "./schemas.ts";
import "./tracing.ts";
import "./packaged.ts";
