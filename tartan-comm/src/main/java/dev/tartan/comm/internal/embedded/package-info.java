/** Ranks as threads of one JVM. Unsupported. */
package dev.tartan.comm.internal.embedded;
