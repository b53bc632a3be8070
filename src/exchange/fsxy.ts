import { wipe } from '../base/bytes.js';
import { checkOptions } from '../base/checks.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import { checkKem, checkStaticKem } from '../kem/checks.js';
import type { EphemeralKem } from '../kem/single-use.js';
import { xWing } from '../kem/standard.js';
import type { KemLike } from '../kem/types.js';
import { kemExchange } from './kem-exchange.js';
import { createExchange, type Exchange } from './two-party.js';

const RANDOM_BYTES = 32;

export interface FsxyOptions {
  /** For long-term keys. X-Wing by default. */
  staticKem?: KemLike;
  /** For the key that lasts one exchange. X-Wing by default. */
  ephemeralKem?: EphemeralKem;
}

/** The exchange of Fujioka, Suzuki, Xagawa and Yoneyama, over any two KEMs. */
export async function fsxy(options: FsxyOptions = {}): Promise<Exchange> {
  checkOptions('The options of fsxy', options, ['staticKem', 'ephemeralKem']);
  await loadCore();
  const { staticKem = await xWing(), ephemeralKem = await xWing() } = options;
  checkStaticKem('staticKem', staticKem);
  checkKem('ephemeralKem', ephemeralKem);
  return createExchange(
    kemExchange({
      name: `FSXY(${staticKem.name},${ephemeralKem.name})`,
      keyLabel: 'fsxy key',
      staticKem,
      ephemeralKem,
      // Mixing in the long-term secret keeps the coins safe if the session's randomness leaks.
      drawCoins(own): Uint8Array {
        const random = randomBytes(RANDOM_BYTES);
        const coins = hash('fsxy coins', [random, own.secretDigest], staticKem.lengths.coins);
        wipe(random);
        return coins;
      },
    }),
  );
}
