// The pages' one script. They work without it.
// `npm run portal:script` compiles it to generated/portal.js, which the binary embeds.

import "./copy.ts";
import "./times.ts";
import "./types.ts";
