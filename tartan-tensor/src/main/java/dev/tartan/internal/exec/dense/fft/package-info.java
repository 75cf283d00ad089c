/** Fourier transforms of dense shards. */
package dev.tartan.internal.exec.dense.fft;
