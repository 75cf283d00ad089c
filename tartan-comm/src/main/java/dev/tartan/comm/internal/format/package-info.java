/** Turns the caller's values into off-heap arrays and back. Unsupported. */
package dev.tartan.comm.internal.format;
