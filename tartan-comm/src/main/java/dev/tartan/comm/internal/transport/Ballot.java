package dev.tartan.comm.internal.transport;

/**
 * The outcome of {@link Transport#vote}.
 *
 * @param unanimous whether all ranks gave the same verdict; if not, the numbers mean nothing
 * @param numbers every rank's number in rank order, or the one that they were combined to
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Ballot(boolean unanimous, long[] numbers) {}
