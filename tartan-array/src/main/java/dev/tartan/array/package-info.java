/** Rank-local arrays, element types, monoids and semirings. Nothing here communicates. */
package dev.tartan.array;
