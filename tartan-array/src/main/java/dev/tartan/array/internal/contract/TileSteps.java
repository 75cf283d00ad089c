package dev.tartan.array.internal.contract;

/**
 * What all register tiles of one product of panels have in common.
 *
 * @param depth the panels' rows, at least one
 * @param a the bytes between the rows of the first panel
 * @param b the same for the second
 * @param addMask all ones to add to the output's old values, or 0 to replace them
 */
public record TileSteps(int depth, long a, long b, long addMask) {}
