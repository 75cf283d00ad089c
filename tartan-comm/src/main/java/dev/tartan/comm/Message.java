package dev.tartan.comm;

/**
 * A message received into a buffer.
 *
 * @param data the caller's buffer, or its replacement
 * @param envelope who sent how much
 * @param <A> the type of the data
 */
public record Message<A>(A data, Envelope envelope) {}
