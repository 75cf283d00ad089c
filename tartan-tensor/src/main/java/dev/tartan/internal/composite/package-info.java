/** Operations that are written once, in terms of primitives, for every storage. */
package dev.tartan.internal.composite;
