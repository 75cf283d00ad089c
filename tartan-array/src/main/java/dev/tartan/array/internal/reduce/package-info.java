/** Unsupported: reductions and scans on one rank. */
package dev.tartan.array.internal.reduce;
