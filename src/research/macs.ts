import { checkOptions } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';

// In the order of mac_kind in wasm/research/mac/mac.h. The labels go into the names of KEMs.
const LABELS = { poly1305: 'Poly1305', gmac: 'GMAC', cmac: 'CMAC', kmac256: 'KMAC256' } as const;

export type MacName = keyof typeof LABELS;

export interface EtMOptions {
  /** `'poly1305'`, the default, is the fastest. `'kmac256'` alone resists collisions. */
  mac?: MacName;
}

export interface Mac {
  readonly kind: number;
  readonly label: string;
}

export function chooseMac(options: EtMOptions): Mac {
  checkOptions('The options of an encrypt-then-MAC KEM', options, ['mac']);
  const { mac = 'poly1305' } = options;
  const names = Object.keys(LABELS);
  const kind = names.indexOf(mac);
  if (kind < 0) throw new ConclaveError('invalid-argument', `mac is one of ${names.join(', ')}`);
  return { kind, label: LABELS[mac] };
}
