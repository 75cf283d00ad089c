/** Rearranges elements: slices, reshapes, joins and diagonals. */
package dev.tartan.internal.shape;
