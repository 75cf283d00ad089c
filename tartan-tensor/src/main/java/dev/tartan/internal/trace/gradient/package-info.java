/**
 * Reverse-mode derivatives: a tape that notes primitives, and for each primitive a rule that builds
 * its operands' slopes from other primitives. No rule reads an element, so all can be recorded.
 */
package dev.tartan.internal.trace.gradient;
