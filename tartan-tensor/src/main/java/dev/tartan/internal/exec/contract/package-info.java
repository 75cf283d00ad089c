/** Plans contractions, and runs the plans. */
package dev.tartan.internal.exec.contract;
