package dev.tartan.comm.internal.transport;

/**
 * A message that has come.
 *
 * @param bytes its size; some number above the buffer's size if it did not fit
 */
public record Arrival(int source, int tag, long bytes) {}
