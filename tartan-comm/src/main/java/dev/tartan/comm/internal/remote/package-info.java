/** Ranks in any JVMs that can pass each other frames of bytes. Unsupported. */
package dev.tartan.comm.internal.remote;
