/** Unsupported: Fourier transforms of one rank's arrays. */
package dev.tartan.array.internal.fft;
