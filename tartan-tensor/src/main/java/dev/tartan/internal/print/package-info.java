/** Turns tensors into text. */
package dev.tartan.internal.print;
