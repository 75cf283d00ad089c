/**
 * Fused loops: many elementwise steps and folds in one pass over memory.
 *
 * <p>A {@link LoopProgram} is bound to a {@link Space}, which {@link PassPlanner} covers with as
 * few passes as its folds allow. A {@link Pass} walks the tiles of a {@link Grid}, and runs the
 * stages that {@link TilePlanner} has cut the steps into. A {@link Stage} calls the eager leaf
 * loops until the class that {@link Emitter} makes of it has been compiled.
 */
package dev.tartan.array.internal.fuse;
