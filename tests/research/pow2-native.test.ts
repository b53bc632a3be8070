import { describeKernels } from '../native/kernel-suite.js';
import { sourcesIn } from '../native/program.js';
import { pqcleanTranscripts } from './pow2-sets.js';

const sources = [
  ...sourcesIn([
    'wasm/keccak',
    'wasm/research/gcd',
    'wasm/research/pow2',
    'wasm/research/sort',
    'wasm/research/saber',
    'wasm/research/ntru',
  ]),
  ...sourcesIn(
    ['native-bench/exchanges.c', 'tests/research/pow2-checks'],
    ['wasm', 'native-bench'],
  ),
];

describeKernels(sources, [
  ['multiplies as the schoolbook does, with extreme coefficients too', 'multiplier'],
  ['packs and unpacks at every width', 'packing'],
  ['sorts, with ties and extreme values too', 'sort'],
  ['codes every byte of ternary digits, and reduces modulo 3 up to its bound', 'ternary-coding'],
  ['inverts modulo 2 and 3', 'inverses'],
  ["gives PQClean's transcripts", 'transcripts', Object.values(pqcleanTranscripts)],
]);
