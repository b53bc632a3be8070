export {
  type MlDsa,
  mlDsa44,
  mlDsa65,
  mlDsa87,
  type PreparedSigningKey,
  type PreparedVerifyingKey,
  type SignOptions,
  type VerifyOptions,
} from './standard.js';
