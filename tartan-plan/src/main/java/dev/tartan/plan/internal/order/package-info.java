/** Unsupported: chooses the order in which many operands are contracted in pairs. */
package dev.tartan.plan.internal.order;
