/** Unsupported: dense contractions on one rank. */
package dev.tartan.array.internal.contract;
