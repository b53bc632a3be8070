// The key exchanges that a room can run. The research ones are fetched only when a room needs them.
import { ringSuite, type Suite } from 'pq-conclave/group';
import { failToLoad } from '../failures.js';

export interface SuiteChoice {
  readonly id: string;
  readonly label: string;
  readonly algorithms: string;
  /** Research suites need keys of another type, and so an identity of their own. */
  readonly isResearch: boolean;
  readonly roundNames: readonly string[];
  load(): Promise<Suite>;
}

export const SUITE_CHOICES: readonly SuiteChoice[] = [
  {
    id: 'ring',
    label: 'X-Wing (recommended)',
    algorithms: 'X-Wing and ML-DSA-65',
    isResearch: false,
    roundNames: ['Offer', 'Answer', 'Commit', 'Reveal', 'Confirm'],
    load: () => ringSuite(),
  },
  {
    id: 'apon',
    label: 'Apon (experimental)',
    algorithms: 'Apon’s Ring-LWE exchange and ML-DSA-65',
    isResearch: true,
    roundNames: ['Nonce', 'Share', 'Mix', 'Hint', 'Confirm'],
    load: async () => (await import('./research-suites.js').catch(failToLoad)).aponSuite(),
  },
  {
    id: 'choi',
    label: 'Choi (experimental)',
    algorithms: 'Choi’s Ring-LWE exchange and ML-DSA-65',
    isResearch: true,
    roundNames: ['Share', 'Mix', 'Hint', 'Confirm'],
    load: async () => (await import('./research-suites.js').catch(failToLoad)).choiSuite(),
  },
];
