/** The planner and its inputs. Unsupported outside Tartan. */
package dev.tartan.plan.internal;
