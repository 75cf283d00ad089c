/** Reads and updates the elements that an index names. */
package dev.tartan.internal.index;
