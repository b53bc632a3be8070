/** How far a research scheme can be trusted. docs/research/schemes.md has the sources. */
export interface Standing {
  /**
   * `selected`: chosen for a standard, which may differ from this version. `unstandardised`: studied,
   * but not chosen. `experimental`: from one paper. `weak`: from one paper, and estimated below
   * ML-KEM-512's 118 bits of classical core-SVP hardness. `classical`: falls to a quantum computer.
   */
  readonly status: 'selected' | 'unstandardised' | 'experimental' | 'weak' | 'classical';
  /** Its estimated security, with any reported attacks, in a sentence or two. */
  readonly security: string;
}
