/** Columns as Arrow lays them out, and the three places that they come from and go to. */
package dev.tartan.arrow.internal;
