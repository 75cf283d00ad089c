/** Measures the costs that contractions are planned with. */
package dev.tartan.internal.composite.calibration;
