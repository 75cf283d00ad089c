/** Moves bytes between ranks, knowing nothing of types or shapes. Unsupported. */
package dev.tartan.comm.internal.transport;
