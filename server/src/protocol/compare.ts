export interface Merged {
  /** How many tokens are in dispute. */
  open: number;
  warnings: string[];
}
