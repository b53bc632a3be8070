export { type Challenge, signChallenge, verifyChallenge } from './login.js';
export {
  exportPublicIdentity,
  importPublicIdentity,
  openSealed,
  type PublicIdentity,
  sealTo,
} from './sealing.js';
