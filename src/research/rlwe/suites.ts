import { checkOptions } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import { loadCore } from '../../core/load.js';
import { defineSuite, type Suite } from '../../group/suite.js';
import { asPreparing } from '../../sign/plain-keys.js';
import { loadSignature, type SignatureName, signatureNames } from '../../sign/schemes.js';
import type { Signature } from '../../sign/types.js';
import { isWasmSignature } from '../../sign/wasm-signature.js';
import type { Standing } from '../standing.js';
import { type CompilerName, SignedChannel } from './compilers.js';
import { apon, choi, ding, type Exchange, runExchange } from './exchanges.js';
import { RLWE_SETS, type RlweSetName } from './sets.js';
import { rlweFamily, RlweSteps } from './steps.js';

export interface RlweSuiteOptions {
  /** `'G32'` by default. A set's number is its largest group, and the thesis's set takes 20. */
  set?: RlweSetName;
  /**
   * Signs the handshake and the messages, each with its own key: a name, or a research scheme such
   * as `await qTeslaPI()`. `'ML-DSA-65'` by default.
   */
  signature?: SignatureName | (Signature & Standing);
  /** By default `'bresson'` for Choi's exchange, and `'katz-yung'` for the others. */
  compiler?: CompilerName;
}

interface Protocol {
  readonly name: string;
  readonly exchange: Exchange;
  readonly compiler: CompilerName;
  readonly maxMembers?: number;
  readonly caveat?: string;
}

function checkChoice(name: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  throw new ConclaveError('invalid-argument', `${name} must be one of ${choices.join(', ')}`);
}

/** Rooms verify synchronously, so a caller's own scheme will not do. */
async function chooseSignature(chosen: unknown): Promise<Signature & Partial<Standing>> {
  if (isWasmSignature(chosen)) return chosen;
  const names = signatureNames();
  const name = names.find((known) => known === chosen);
  if (name) return loadSignature(name);
  throw new ConclaveError(
    'invalid-argument',
    `signature must be one of ${names.join(', ')}, or a scheme from pq-conclave/research`,
  );
}

async function rlweSuite(protocol: Protocol, options: RlweSuiteOptions): Promise<Suite & Standing> {
  checkOptions(`The options of ${protocol.name}Suite`, options, ['set', 'signature', 'compiler']);
  const { set = 'G32', signature: scheme = 'ML-DSA-65', compiler = protocol.compiler } = options;
  checkChoice('set', set, Object.keys(RLWE_SETS));
  checkChoice('compiler', compiler, ['katz-yung', 'bresson']);

  const [module, signature] = await Promise.all([
    rlweFamily.load(),
    chooseSignature(scheme),
    loadCore(),
  ]);
  const steps = new RlweSteps(module, set);
  const { maxMembers, status, security } = RLWE_SETS[set];
  return defineSuite(
    {
      name: `${protocol.name}/${set}/${compiler}/${signature.name}`,
      maxMembers: protocol.maxMembers ?? maxMembers,
      backend: module.backend,
      handshakeKeys: signature,
      signature: asPreparing(signature),
      needsEveryPublicKey: true,
      run(setup) {
        const channel = new SignedChannel(setup, compiler, signature);
        return runExchange(protocol.exchange, { steps, setup, channel });
      },
    },
    {
      status: signature.status === 'weak' ? 'weak' : status,
      security: [security, protocol.caveat, signature.security].filter(Boolean).join(' '),
    },
  );
}

/** The Ring-LWE exchange of Apon, Dachman-Soled, Gong and Katz, signed and confirmed. */
export function aponSuite(options: RlweSuiteOptions = {}): Promise<Suite & Standing> {
  return rlweSuite({ name: 'apon', exchange: apon, compiler: 'katz-yung' }, options);
}

/** The Ring-LWE exchange of Choi, Hong and Kim, signed and confirmed. */
export function choiSuite(options: RlweSuiteOptions = {}): Promise<Suite & Standing> {
  return rlweSuite({ name: 'choi', exchange: choi, compiler: 'bresson' }, options);
}

/** The exchange of Ding, Xie and Lin. Each member adds 6 or 7 bits of noise, so it takes five. */
export function dingSuite(options: RlweSuiteOptions = {}): Promise<Suite & Standing> {
  const caveat = "Ding's group exchange has no security proof.";
  return rlweSuite(
    { name: 'ding', exchange: ding, compiler: 'katz-yung', maxMembers: 5, caveat },
    options,
  );
}
