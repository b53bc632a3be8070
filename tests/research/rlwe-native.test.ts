import { optimisedBuilds, sanitisedBuilds, simd128Build } from '../native/builds.js';
import { type Check, describeKernels } from '../native/kernel-suite.js';
import { sourcesIn, sourcesOfFamily } from '../native/program.js';

/** Of seeded runs of every exchange with every set. It changes only if the wire format does. */
const TRANSCRIPT = '0c7575c76dcec3b7';

const sources = [...sourcesOfFamily('rlwe'), ...sourcesIn(['tests/research/rlwe-checks'])];
const checks: Check[] = [
  ['multiplies as the schoolbook does, with extreme coefficients too', 'products'],
  ['orders transformed values as documented', 'order'],
  ['packs tightly, and refuses a number out of range', 'packing'],
  ['expands a seed as four SHAKE256 instances do', 'stream'],
  ['builds the Gaussian tables to their last bit', 'tables'],
  ['samples the right distributions, by tests that notice a wrong deviation', 'distributions'],
  ["reconciles by Peikert's method, without bias", 'peikert'],
  ['reconciles by parity', 'parity'],
  ['adds noise of the right width to all that it publishes', 'noise'],
  ['agrees on keys, with the same bytes as every other back end', 'agreement', [TRANSCRIPT]],
];

describeKernels(sources, checks, [optimisedBuilds[0], sanitisedBuilds[1], simd128Build]);
// The sanitisers make the portable build too slow for the millions of samples in these statistics.
describeKernels(
  sources,
  checks.filter(([, name]) => name !== 'distributions'),
  [sanitisedBuilds[0]],
);
