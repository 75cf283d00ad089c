/** Operations on sparse tensors, in time and memory that follow their entries. Unsupported. */
package dev.tartan.internal.sparse;
