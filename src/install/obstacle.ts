/** Something that keeps a guard from working, and what to do about it. */
export interface Obstacle {
  problem: string;
  cure: string;
  /** We cannot tell whether it is so. */
  isDoubt?: true;
}
