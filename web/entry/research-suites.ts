// Imported lazily. Naming the two suites here lets the bundler drop the other research schemes.
export { aponSuite, choiSuite } from 'pq-conclave/research';
