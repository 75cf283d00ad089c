/** Unsupported: Fourier transforms. */
package dev.tartan.internal.fft;
