package dev.tartan.comm;

/**
 * What is known of a message apart from its data.
 *
 * @param source the rank that sent it
 * @param tag the tag it was sent under
 * @param type its elements: a NumPy type name, a record's class name, or {@code string}
 * @param count its rows along axis 0, or 1 for a single value
 */
public record Envelope(int source, int tag, String type, long count) {}
