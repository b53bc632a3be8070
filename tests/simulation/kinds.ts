import { createIdentity } from '../../src/index.js';
import { World } from '../support/world.js';
import { DishonestSchedule, FaultySchedule, MixedSchedule } from './faults.js';
import { HostedSchedule } from './hosted.js';
import { Schedule } from './schedule.js';
import { standInSuite } from '../support/stand-in-suite.js';

/** One schedule in this many runs the default suite. It is prime to the number of kinds. */
const REAL_EVERY = 199;

const castOf = async (suite) => ({
  suite,
  identities: await Promise.all(Array.from({ length: 12 }, () => createIdentity({ suite }))),
});
const [real, standIn] = [await castOf(undefined), await castOf(standInSuite)];

const KINDS = [
  [Schedule, () => ({})],
  [FaultySchedule, () => ({})],
  [MixedSchedule, () => ({})],
  [DishonestSchedule, () => ({})],
  [HostedSchedule, (host) => ({ host })],
  [HostedSchedule, (host) => ({ host, admission: 'host' })],
  [Schedule, () => ({})],
  [FaultySchedule, () => ({ contributory: true })],
];

export async function createSchedule(seed: number) {
  const { suite, identities } = seed % REAL_EVERY === 0 ? real : standIn;
  const [Kind, inviteFor] = KINDS[seed % KINDS.length];
  const invite = inviteFor(identities[0]);
  return new Kind(
    await World.create({ seed, suite, ...invite }),
    identities,
    invite.admission === 'host',
  );
}
