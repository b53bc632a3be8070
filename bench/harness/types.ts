export type Awaitable<T> = T | Promise<T>;

/** Who is measured. Only a `package` can be "the fastest package" of a target. */
export interface Contender {
  readonly name: string;
  readonly kind: 'ours' | 'package' | 'built-in' | 'native';
}

/** Bytes on the wire for one operation, as one member sees them. */
export interface Traffic {
  readonly sent: number;
  readonly received: number;
}

/** One contender doing one operation. */
export interface Case {
  readonly contender: Contender;
  readonly operation: string;
  /** Does the operation `count` times, and gives the milliseconds to be charged for them. */
  run(count: number): Promise<number>;
  /** Read after the last run. */
  traffic?(): Traffic;
}

/** Cases that have been checked against each other, and are timed in turns. */
export interface Contest {
  readonly cases: readonly Case[];
  close?(): Awaitable<void>;
}

export interface Benchmark {
  readonly name: string;
  /** Its operations take many milliseconds each, so it gets fewer rounds. */
  readonly slow?: boolean;
  /** For operations that take seconds. */
  readonly maxRounds?: number;
  /** Throws if the contenders do not agree on the bytes. */
  open(): Promise<Contest>;
}

/** Microseconds per operation, over the batches of one case. */
export interface Timing {
  readonly benchmark: string;
  readonly operation: string;
  readonly contender: Contender;
  readonly median: number;
  readonly best: number;
  readonly lowerQuartile: number;
  readonly upperQuartile: number;
  readonly batches: number;
  readonly traffic?: Traffic;
  /** The median, in ticks of the time-stamp counter, for native code. */
  readonly cycles?: number;
}

export interface Table {
  readonly title: string;
  /** The first is the heading. */
  readonly rows: readonly (readonly (string | number)[])[];
  /** So many columns align left, and the rest right. One by default. */
  readonly textColumns?: number;
  readonly note?: string;
}

export interface Chart {
  readonly title: string;
  readonly subtitle: string;
  readonly logarithmic?: boolean;
  /** Those of one group stand together. */
  readonly bars: readonly {
    readonly group: string;
    readonly label: string;
    readonly kind: Contender['kind'];
    readonly value: number;
    readonly caption: string;
  }[];
}

export interface Verdict {
  readonly what: string;
  readonly value: number;
  readonly relation: 'at least' | 'more than' | 'at most';
  readonly bound: number;
  readonly unit: string;
  readonly outcome: 'met' | 'MISSED' | 'not measured';
}

/** Told what is running, and how far along it is, from 0 to 1. */
export type ReportProgress = (step: string, fraction: number) => void;
