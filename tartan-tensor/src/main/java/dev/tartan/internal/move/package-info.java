/** Moves elements between ranks: the one redistribution engine, and what is built on it. */
package dev.tartan.internal.move;
