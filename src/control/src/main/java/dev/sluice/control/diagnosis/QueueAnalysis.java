package dev.sluice.control.diagnosis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link QueueDiagnoser}.
 *
 * @param state null if there is no recent data
 * @param routing the routes and diversions that affect the queue
 */
record QueueAnalysis(Assessment assessment, @Nullable CurrentQueueState state, List<ControlImpact> routing) {}
