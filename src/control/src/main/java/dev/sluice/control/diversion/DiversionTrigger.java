package dev.sluice.control.diversion;

import dev.sluice.control.alerts.Measurement;
import dev.sluice.control.model.DiversionState;

/** The observation that changes a diversion. */
sealed interface DiversionTrigger {

    /** A tenant dominates the backlog, so its diversion starts. On a {@code fifo} queue, only an operator ends it. */
    record TenantDominates(Measurement.DominantTenant dominantTenant, boolean fifo) implements DiversionTrigger {}

    /** No process consumes {@code target} any more, so the diversion ends. */
    record ConsumerLost(String target) implements DiversionTrigger {}

    /** The diverted jobs have drained, so the diversion ends. */
    record Drained(DiversionState.DivertedTenant diverted) implements DiversionTrigger {}

    /** The diverted messages of a FIFO queue have drained, so an operator can end the diversion. */
    record FifoDrained(DiversionState.DivertedTenant diverted) implements DiversionTrigger {}

    /** The diverted messages of a FIFO queue are accumulating again after they had drained. */
    record FifoRefilled(DiversionState.DivertedTenant diverted) implements DiversionTrigger {}
}
