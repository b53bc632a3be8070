// Runs every operation of every family natively. Valgrind covers what the system's compiler makes of
// the C, and says nothing of a WASM engine's code.
import { describe, expect, it } from 'vitest';
import { families } from '../../scripts/build/wasm-families.js';
import { run } from '../../scripts/support/commands.js';
import {
  type Build,
  optimisedBuilds,
  sanitisedBuilds,
  titled,
  valgrindObstacle,
} from './builds.js';
import { BUILD_LIMIT_MS, buildProgram, sourcesIn, sourcesOfFamily } from './program.js';

const folder = 'tests/native/programs';
const options = ['--quiet', '--error-exitcode=1', '--num-callers=2', '--max-stackframe=4000000'];

describe.each(families.map((family) => [family.name, family]))(
  '%s',
  { timeout: BUILD_LIMIT_MS },
  (name, { groups }) => {
    const includes = groups.flatMap((group) => group.includes);
    const programFor = (build: Build) =>
      buildProgram(build, [
        ...sourcesOfFamily(name),
        ...sourcesIn([`${folder}/harness.c`]),
        ...sourcesIn([`${folder}/${name}.c`], includes),
      ]);

    const builds = [...optimisedBuilds, ...sanitisedBuilds].filter(({ obstacle }) => !obstacle);
    it.skipIf(builds.length === 0)(
      'gives the same bytes in each build, sanitised too',
      async () => {
        const digests = await Promise.all(
          builds.map(async (build) => (await programFor(build)).run()),
        );
        expect(digests[0]).toMatch(/^[0-9a-f]{16}\n$/);
        expect(digests).toEqual(builds.map(() => digests[0]));
      },
    );

    async function valgrindOn(build: Build, ...more: string[]) {
      const { file } = await programFor(build);
      return run('valgrind', [...options, ...more, file, 'leak'], { capture: true }).then(
        () => 'Valgrind found nothing',
        (error) => error.message,
      );
    }

    for (const build of optimisedBuilds) {
      const obstacle = build.obstacle ?? valgrindObstacle;
      const check = (title: string, body: () => Promise<void>) =>
        it.skipIf(obstacle).concurrent(titled(`${build.name} ${title}`, obstacle), body);
      if (name === 'signatures') {
        check('shows Valgrind that Falcon takes variable time, as the docs say', async () => {
          const report = await valgrindOn(build, '--exit-on-first-error=yes');
          expect(report).toMatch(/uninitialised value[^]*FALCON/);
        });
        continue;
      }
      check('shows Valgrind a planted leak, and no other', async () => {
        const report = await valgrindOn(build);
        expect(report.match(/(?<= at 0x\w+: )\w+/g), report).toEqual(['planted_leak']);
        expect(report).toMatch(/^[0-9a-f]{16}$/m);
      });
    }
  },
);
