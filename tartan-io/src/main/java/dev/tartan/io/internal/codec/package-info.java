/** Compressors, shuffles and checksums that several formats share. */
package dev.tartan.io.internal.codec;
