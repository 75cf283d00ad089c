/** Unsupported: dense factorizations of arrays, on one rank or over a communicator. */
package dev.tartan.linalg.internal;
