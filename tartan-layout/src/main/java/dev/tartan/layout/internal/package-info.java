/** Derived distributions and transfer plans. Unsupported: this package may change at any time. */
package dev.tartan.layout.internal;
