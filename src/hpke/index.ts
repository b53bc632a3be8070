export { hpkeChaCha20Poly1305, hpkeShake256 } from './symmetric.js';
export { hpkeKem } from './kem.js';
