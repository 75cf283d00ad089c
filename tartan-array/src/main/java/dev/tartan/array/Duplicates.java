package dev.tartan.array;

/**
 * What becomes of entries that are given for the same position of a sparse tensor. Entries count as
 * given in order of rank, and on one rank in the order of its arrays.
 */
public enum Duplicates {
  /** They are added; booleans combine by or. */
  SUM,
  /** The smallest is kept, or NaN if one is. Not defined for complex numbers. */
  MIN,
  /** The largest is kept, or NaN if one is. Not defined for complex numbers. */
  MAX,
  /** The one given first is kept. */
  FIRST,
  /** The one given last is kept. */
  LAST,
  /** They are an error, whose message names the position. */
  REFUSE
}
