/** Unsupported: what stands behind the public interfaces. */
package dev.tartan.internal;
