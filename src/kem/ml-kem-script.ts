// dist/browser/ml-kem.js, for a page that has no bundler and uses only ML-KEM.
export { ConclaveError } from '../base/errors.js';
export { mlKem512, mlKem768, mlKem1024 } from './standard.js';
