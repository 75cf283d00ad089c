/** Unsupported: sorting, indexing, random numbers and number formatting on one rank. */
package dev.tartan.array.internal.index;
