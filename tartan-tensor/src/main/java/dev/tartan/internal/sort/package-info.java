/** Sorting, searching, and the statistics that rest on order or on counts. */
package dev.tartan.internal.sort;
