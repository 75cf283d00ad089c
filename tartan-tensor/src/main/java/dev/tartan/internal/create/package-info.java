/** Makes tensors, and moves data into and out of them. */
package dev.tartan.internal.create;
