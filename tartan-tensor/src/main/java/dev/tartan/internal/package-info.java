/** Unsupported: the thin classes that implement the sealed public interfaces. */
package dev.tartan.internal;
