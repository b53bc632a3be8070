// The C fuzz targets, for a few seeded inputs each. `npm run fuzz` gives them to libFuzzer.
import { expect, it } from 'vitest';
import { families } from '../../../scripts/build/wasm-families.js';
import { sanitisedBuilds, titled } from '../../native/builds.js';
import { BUILD_LIMIT_MS } from '../../native/program.js';
import { buildFuzzer } from './fuzzers.js';

// Backwards, so that this and tests/native do not compile the same objects at the same time.
for (const family of families.toReversed()) {
  for (const build of sanitisedBuilds) {
    const title = `${family.name} keeps its promises about altered inputs: ${build.name}`;
    it.skipIf(build.obstacle)(
      titled(title, build.obstacle),
      { timeout: BUILD_LIMIT_MS },
      async () => {
        const program = await buildFuzzer(build, family, 'seeded');
        expect(await program.run()).toMatch(/^[0-9a-f]{16}\n$/);
      },
    );
  }
}
