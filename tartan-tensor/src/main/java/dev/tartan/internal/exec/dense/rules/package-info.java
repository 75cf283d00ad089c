/** The rule for each primitive on dense operands. */
package dev.tartan.internal.exec.dense.rules;
